app: clappr
category: live-streaming
start: "{{base_url}}/live"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the stream and watch for 2 seconds
  - Pause it for 2 seconds
  - Resume the stream and watch for 2 seconds
expect: the video is playing
