app: python-docs
category: scraping
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", query: zipapp}
steps:
  - Search for {{query}}
  - Open the first result
  - Extract the title
