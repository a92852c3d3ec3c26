# A call of two in a new room. Name a server that lets guests open rooms.
# This template has not been run, and the service's terms apply.
category: conferencing
start: "{{server}}/netgent-{{run_id}}"
params: {server: https://meet.jit.si, seconds: 60}
participants: [{name: Ada}, {name: Bo}]
steps:
  - Type {{name}} into the name field
  - Click "Join meeting"
  - Watch for {{seconds}} seconds
