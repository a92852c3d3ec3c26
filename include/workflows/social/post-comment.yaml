app: isso
category: social
start: "{{base_url}}/demo/post.html"
params: {base_url: "http://127.0.0.1:8080", author: Ada, comment: "Thanks for writing this, {{run_id}}"}
steps:
  - Type {{comment}} into the comment box
  - Enter {{author}} in the name field
  - Click Submit
expect: the page says {{comment}}
