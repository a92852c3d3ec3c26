app: spirit
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Scroll through the topics for 2 seconds
  - Open a random topic and read it for 2 seconds
  - Go back
  - Open the second topic
