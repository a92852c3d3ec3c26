app: datasette
category: scraping
start: "{{base_url}}/unicode/characters"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Extract the table from the first 4 pages
