# Searches Tubi, and watches the first title from a third of the way in.
# This template has not been run, and the service's terms apply.
category: video-on-demand
start: https://tubitv.com/
params: {query: nature, seconds: 60}
browser: {executable: google-chrome, headed: true}
steps:
  - Accept the cookies if asked
  - Search for {{query}}
  - Click the first result
  - Play the video
  - Move the slider to 1/3
  - Watch for {{seconds}} seconds
