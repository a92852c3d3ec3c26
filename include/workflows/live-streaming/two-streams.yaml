app: mediamtx
category: live-streaming
start: "{{base_url}}/news/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Watch for 1 second
  - Open {{base_url}}/sport/ in a new tab
  - Watch for 3 seconds
expect: the video is playing
