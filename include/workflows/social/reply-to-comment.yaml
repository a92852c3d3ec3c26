app: isso
category: social
start: "{{base_url}}/demo/post.html"
params: {base_url: "http://127.0.0.1:8080", reply: "Copper tape worked for me, {{run_id}}"}
steps:
  - Reply to the first comment
  - Type {{reply}} into the reply box
  - Click Submit
expect: the page says {{reply}}
