app: janus
category: live-streaming
start: "{{base_url}}/streamingtest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start
  - Choose "Harbour camera" from the streams list
  - Click "Watch or Listen"
  - Watch for 3 seconds
expect: the video is playing
