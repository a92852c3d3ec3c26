app: mediamtx
category: live-streaming
start: "{{base_url}}/studio/publish"
params: {base_url: "http://127.0.0.1:8081"}
steps:
  - Click Publish
  - Wait 4 seconds
expect: the video is playing
