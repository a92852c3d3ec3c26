app: janus
category: conferencing
start: "{{base_url}}/textroomtest.html"
params: {base_url: "http://127.0.0.1:8080", name: Ada}
participants: [{name: Ada}, {name: Bo}]
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Wait until the page says "Ada" and the page says "Bo"
  - Send "{{name}} is ready" in the chat
expect: the page says "Ada is ready" and the page says "Bo is ready"
