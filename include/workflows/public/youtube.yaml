# Searches YouTube and watches the first result.
# This template has not been run, and the service's terms apply.
category: video-on-demand
start: https://www.youtube.com/
params: {query: big buck bunny, seconds: 60}
browser: {headed: true}
steps:
  - Whenever an "Accept all" button is shown, click it
  - Whenever a "Skip" button is shown, click it
  - Search for {{query}}
  - Click the first video
  - Watch for {{seconds}} seconds
expect: the video is playing
