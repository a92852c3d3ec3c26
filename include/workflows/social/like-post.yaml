app: spirit
category: social
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080", username: ada}
secrets: [password]
steps:
  - Log in with {{username}} and {{password}}
  - Open "Storing kale"
  - Like the first comment
  - Wait 1 second
  - Remove the like
