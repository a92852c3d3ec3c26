app: mediaelement
category: video-on-demand
start: "{{base_url}}/podcast"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Play the podcast and listen for 2 seconds
  - Skip forward 60 seconds
  - Listen for 2 seconds
expect: the audio is playing
