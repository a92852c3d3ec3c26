app: media-chrome
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the video
  - Set the playback speed to 2x
  - Watch for 6 seconds
expect: the video is playing
