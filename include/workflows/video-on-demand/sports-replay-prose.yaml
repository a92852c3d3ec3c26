app: streambox
category: video-on-demand
start: "{{base_url}}/"
params: {base_url: "https://streambox.test", email: ada@example.org, profile: Ada}
secrets: [password, pin]
steps: >
  Accept the cookies if asked. Log in with {{email}} and {{password}}, choose the profile
  {{profile}}, enter {{pin}} if a PIN is required, go to Sports, play the first video and move the
  slider to the five-minute mark. Watch for 2 seconds.
