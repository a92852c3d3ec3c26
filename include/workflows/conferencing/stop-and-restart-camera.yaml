app: janus
category: conferencing
start: "{{base_url}}/videoroomtest.html"
params: {base_url: "http://127.0.0.1:8080", name: Ada}
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Watch for 2 seconds
  - Click Unpublish
  - Wait 1 second
  - Click Publish and watch for 2 seconds
expect: the video is playing
