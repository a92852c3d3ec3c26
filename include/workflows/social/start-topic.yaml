app: spirit
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", username: ada, title: "Figs in pots {{run_id}}"}
secrets: [password]
steps:
  - Log in with {{username}} and {{password}}
  - Create a topic
  - Type {{title}} into the title field
  - Select Gardening as the category
  - Type "Has anyone tried this?" into the comment box
  - Click Publish
expect: the heading {{title}} is shown
