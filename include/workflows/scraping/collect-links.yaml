app: python-docs
category: scraping
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Go to "Library Reference"
  - Extract all the links
