app: wagtail
category: productivity
start: "{{base_url}}/admin/"
params: {base_url: "http://127.0.0.1:8000", username: admin, title: "Field notes {{run_id}}"}
secrets: [password]
steps:
  - Log in with {{username}} and {{password}}
  - Click Pages
  - Click Home
  - Add a child page
  - Type {{title}} into the title field
  - Publish the page
expect: the page was published
