app: janus
category: conferencing
start: "{{base_url}}/mvideoroomtest.html?subscriber-mode={{listens}}"
params: {base_url: "http://127.0.0.1:8080", name: Ada, listens: "false"}
participants: [{name: Ada}, {name: Bo, listens: "true"}]
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Watch for 4 seconds
expect: the video is playing
