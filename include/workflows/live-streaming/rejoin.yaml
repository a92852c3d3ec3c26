app: mediamtx
category: live-streaming
start: "{{base_url}}/news/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Watch for 2 seconds
  - Reload the page
  - Watch for 2 seconds
expect: the video is playing
