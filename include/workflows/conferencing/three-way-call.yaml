app: janus
category: conferencing
start: "{{base_url}}/videoroomtest.html"
params: {base_url: "http://127.0.0.1:8080", name: Ada, left: Bo, right: Cy}
participants:
  - {name: Ada, left: Bo, right: Cy}
  - {name: Bo, left: Cy, right: Ada}
  - {name: Cy, left: Ada, right: Bo}
browser: {viewport: 640x480}   # Three browsers paint this on one machine.
steps:
  - Click Start
  - Type {{name}} into the display name field and join the room
  - Wait until the page says {{left}} and the page says {{right}}
  - Watch for 4 seconds
expect: the video is playing
