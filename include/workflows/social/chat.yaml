app: thelounge
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", nick: Ada}
steps:
  - Type {{nick}} into the nick field and click Connect
  - Wait until the page says "Grace"
  - Send "Hello, everyone" in the chat
  - Send "Is anyone at the harbour?" in the chat
  - Send "See you at six" in the chat
expect: the page says "See you at six"
