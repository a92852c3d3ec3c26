app: isso
category: social
start: "{{base_url}}/demo/post.html"
params: {base_url: "http://127.0.0.1:8080", draft: "Frist", comment: "First, {{run_id}}"}
steps:
  - Type {{draft}} into the comment box and click Submit
  - Click Edit
  - Replace the text in the comment with {{comment}}
  - Click Save
expect: the page says {{comment}}
