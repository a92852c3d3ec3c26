app: hlsjs
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video and watch for 1 second
  - Seek to 3:00 and watch for 1 second
  - Seek to 1:00 and watch for 1 second
  - Jump to 6:00 and watch for 1 second
expect: the video is playing
