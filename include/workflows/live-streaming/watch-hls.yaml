app: mediamtx
category: live-streaming
start: "{{base_url}}/live/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Watch the stream for 5 seconds
expect: the video is playing
