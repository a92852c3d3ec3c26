app: spirit
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", username: ada, query: leeks}
secrets: [password]
steps:
  - Log in with {{username}} and {{password}}
  - Search for {{query}}
  - Open the first result
  - Scroll to the bottom
expect: the page says {{query}}
