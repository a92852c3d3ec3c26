app: janus
category: conferencing
start: "{{base_url}}/audiobridgetest.html"
params: {base_url: "http://127.0.0.1:8080", name: Ada}
participants: [{name: Ada}, {name: Bo}]
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Listen for 4 seconds
expect: the audio is playing
