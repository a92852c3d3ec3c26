app: thelounge
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", nick: Ada}
steps:
  - Type {{nick}} into the nick field and click Connect
  - Wait until the page says "Grace"
  - Click "Join a channel"
  - Type "#news" into the channel field and click Join
  - Wait until the page says "Headline 8 of 8"
