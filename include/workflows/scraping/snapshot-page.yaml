app: python-docs
category: scraping
start: "{{base_url}}/library/functions.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Scroll to the bottom of the page
  - Take a screenshot
