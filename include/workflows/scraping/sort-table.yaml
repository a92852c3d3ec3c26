app: datasette
category: scraping
start: "{{base_url}}/unicode/characters"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click the "name" column header
  - Extract the table
expect: the page says "sorted by name"
