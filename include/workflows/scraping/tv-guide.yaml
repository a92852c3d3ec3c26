app: streambox
category: scraping
start: "{{base_url}}/guide"
params: {base_url: "https://streambox.test"}
steps:
  - Accept the cookies if asked
  - Extract the table from all pages
