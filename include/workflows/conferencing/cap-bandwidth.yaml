app: janus
category: conferencing
start: "{{base_url}}/echotest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start and watch for 2 seconds
  - Set the bandwidth to "Cap to 128kbit"
  - Watch for 3 seconds
expect: the video is playing
