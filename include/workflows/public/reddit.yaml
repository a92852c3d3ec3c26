# Scrolls one community of Reddit, and reads a post.
# This template has not been run, and the service's terms apply.
category: social
start: "https://www.reddit.com/r/{{community}}/"
params: {community: networking, seconds: 30}
browser: {headed: true}
steps:
  - Accept the cookies if asked
  - Browse the feed for {{seconds}} seconds
  - Open a random post
  - Read the page for 15 seconds
expect: the URL contains /comments/
