# Joins a Zoom meeting in its web client.
# This template has not been run, and the service's terms apply.
category: conferencing
start: "https://app.zoom.us/wc/join/{{meeting_id}}"
params: {meeting_id: , name: NetGent, seconds: 60}
secrets: [passcode]
browser: {executable: google-chrome, headed: true}
steps:
  - Accept the cookies if asked
  - Wait until the page asks for a name
  - Type {{name}} into the name field
  - Type {{passcode}} into the passcode field
  - Click Join
  - Wait until the Leave button is shown
  - Stay in the meeting for {{seconds}} seconds
expect: the Leave button is shown
