app: janus
category: conferencing
start: "{{base_url}}/screensharingtest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start
  - Type "Quarterly review" into the title field and click "Share your screen"
  - If a dialog appears, accept it
  - Watch for 4 seconds
expect: the video is playing
