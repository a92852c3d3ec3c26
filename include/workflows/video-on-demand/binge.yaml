app: hlsjs
category: video-on-demand
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Open Episode 1
  - Play the video and watch it to the end
  - Go to the next episode
  - Play the video and watch it to the end
expect: the video has ended
