app: spirit
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", username: ada, reply: "Same here, {{run_id}}"}
secrets: [password]
steps:
  - Log in with {{username}} and {{password}}
  - Open the first topic
  - Type {{reply}} into the comment box and post the reply
expect: the page says {{reply}}
