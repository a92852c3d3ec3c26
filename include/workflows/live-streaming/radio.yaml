app: mediamtx
category: live-streaming
start: "{{base_url}}/radio/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Unmute the player
  - Listen for 4 seconds
expect: the audio is playing
