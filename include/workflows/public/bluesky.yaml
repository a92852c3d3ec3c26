# Signs in to Bluesky, and scrolls the home feed.
# This template has not been run, and the service's terms apply.
category: social
start: https://bsky.app/
params: {username: , seconds: 60}
secrets: [password]
steps:
  - Click "Sign in"
  - Log in with {{username}} and {{password}}
  - Wait until the "New post" button is shown
  - Browse the feed for {{seconds}} seconds
