app: media-chrome
category: video-on-demand
start: "{{base_url}}/film"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Turn on subtitles
  - Play the video and watch for 3 seconds
expect: the video is playing
