app: dashjs
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video and watch for 2 seconds
  - Pause the video
  - Wait 2 seconds
  - Resume the video and watch for 2 seconds
expect: the video is playing
