app: clappr
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video
  - Go full screen
  - Watch for 3 seconds
  - Exit full screen
expect: the video is playing
