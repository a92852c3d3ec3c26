app: videojs
category: video-on-demand
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video and watch for 2 seconds
  - Click the mute button
  - Move the slider to the five-minute mark
  - Watch for 3 seconds
  - Click the pause button
expect: the video is paused
