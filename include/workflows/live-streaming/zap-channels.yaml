app: mediamtx
category: live-streaming
start: "{{base_url}}/live/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Watch for 1 second
  - Go to {{base_url}}/news/ and watch for 1 second
  - Go to {{base_url}}/sport/ and watch for 1 second
expect: the video is playing
