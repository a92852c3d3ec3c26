app: mediamtx
category: live-streaming
start: "{{base_url}}/live/"
params: {base_url: "http://127.0.0.1:8081"}
steps:
  - Unmute the stream
  - Watch for 4 seconds
expect: the video is playing
