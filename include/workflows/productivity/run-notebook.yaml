app: notebook
category: productivity
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8888", code: "print(6 * 7000 + 1)"}
secrets: [password]
steps:
  - Type {{password}} into the password field and click Log in
  - Click New, then click "Python 3"
  - Type {{code}} into the code cell
  - Press Shift+Enter
expect: the page says "42001"
