app: python-docs
category: scraping
start: "{{base_url}}/tutorial/appetite.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - "Repeat 3 times: extract the headings, then click next"
