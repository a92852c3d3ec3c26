app: dashjs
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video
  - Seek to the middle and watch for 2 seconds
  - Rewind 30 seconds
  - Watch for 2 seconds
expect: the video is playing
