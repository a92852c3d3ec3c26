app: datasette
category: scraping
start: "{{base_url}}/unicode"
params: {base_url: "http://127.0.0.1:8080", sql: "select category, count(*) as total from characters group by 1"}
steps:
  - Type {{sql}} into the SQL editor
  - Click Run SQL
  - Extract the table
