app: isso
category: social
start: "{{base_url}}/demo/post.html"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Upvote the last comment
