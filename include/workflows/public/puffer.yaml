# Signs in to Stanford's Puffer, and watches one channel.
# This template has not been run, and the service's terms apply.
category: live-streaming
start: https://puffer.stanford.edu/accounts/login/
params: {username: , channel: Fox, seconds: 60}
secrets: [password]
steps:
  - Type {{username}} into the username field and {{password}} into the password field
  - Tick the checkbox
  - Click the "Log in" button
  - Click "Watch TV"
  - Click {{channel}}
  - Watch for {{seconds}} seconds
