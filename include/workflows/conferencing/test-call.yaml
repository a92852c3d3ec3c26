app: janus
category: conferencing
start: "{{base_url}}/echotest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start
  - Watch for 4 seconds
expect: the video is playing
