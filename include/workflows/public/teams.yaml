# Joins a Microsoft Teams meeting as a guest, in the browser.
# This template has not been run, and the service's terms apply.
category: conferencing
start: "{{meeting_url}}"
params: {meeting_url: , name: NetGent, seconds: 60}
browser: {executable: google-chrome, headed: true}
steps:
  - If "Continue on this browser" is shown, click it
  - Type {{name}} into the name field
  - Click "Join now"
  - Wait up to 5 minutes until the "People" button is shown
  - Stay in the meeting for {{seconds}} seconds
  - Click Leave
