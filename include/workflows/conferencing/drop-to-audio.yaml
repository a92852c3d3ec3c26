app: janus
category: conferencing
start: "{{base_url}}/echotest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start and watch for 2 seconds
  - Turn off the video
  - Wait 3 seconds
expect: the page says "Enable video"
