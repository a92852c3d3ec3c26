# Watches one Twitch channel.
# This template has not been run, and the service's terms apply.
category: live-streaming
start: "https://www.twitch.tv/{{channel}}"
params: {channel: , seconds: 60}
browser: {headed: true}
states:
  - name: Cookies
    when: a cookie banner is shown
    do: Accept the cookies
    interrupt: true
  - name: Mature content
    when: a "Start Watching" button is shown
    do: Click "Start Watching"
    interrupt: true
  - name: Offline
    when: the page says "is offline"
    fail: the channel is not live
  - name: Watch
    when: a video player is shown
    do: Watch for {{seconds}} seconds
    expect: the video is playing
    end: true
