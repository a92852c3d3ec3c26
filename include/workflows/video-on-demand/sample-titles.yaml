app: streambox
category: video-on-demand
start: "{{base_url}}/"
params: {base_url: "https://streambox.test", email: ada@example.org, profile: Ada}
secrets: [password, pin]
steps:
  - Accept the cookies if asked
  - Log in with {{email}} and {{password}}
  - Choose the profile {{profile}}
  - Enter {{pin}} if a PIN is required
  - Go to Movies
  - Open a random movie and watch it for 1 second
  - Go to News
  - Open the third video and watch it for 1 second
