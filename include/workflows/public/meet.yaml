# Asks to join a Google Meet call as a guest. Its host must admit you.
# This template has not been run, and the service's terms apply.
category: conferencing
start: "https://meet.google.com/{{code}}"
params: {code: , name: NetGent, seconds: 60}
browser: {executable: google-chrome, headed: true}
steps:
  - Whenever a "Got it" button is shown, click it
  - Type {{name}} into the name field
  - Click "Ask to join"
  - Wait up to 5 minutes until the "People" button is shown
  - Watch for {{seconds}} seconds
  - Click "Leave call"
