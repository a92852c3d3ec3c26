app: janus
category: conferencing
start: "{{base_url}}/recordplaytest.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Click Start
  - Click Record
  - Answer the prompt with "Message {{run_id}}"
  - Watch for 3 seconds
  - Click the second Stop button
