app: sigal
category: scraping
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
steps:
  - Open the Harbour album
  - Click the first photo
  - Click Next 4 times
