app: janus
category: conferencing
start: "{{base_url}}/videoroomtest.html"
params: {base_url: "http://127.0.0.1:8080", name: Ada}
participants: [{name: Ada}, {name: Bo}]
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Watch for 2 seconds
  - Mute the microphone
  - Watch for 3 seconds
expect: an "Unmute" button is shown
