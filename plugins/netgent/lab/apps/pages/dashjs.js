holder.innerHTML = "<video controls width=854 height=480></video>";
const dash = dashjs.MediaPlayer().create();
// Its default time source is a public server.
dash.updateSettings({
  streaming: {
    utcSynchronization: { defaultTimingSource: { scheme: "urn:mpeg:dash:utc:http-xsdate:2014", value: "/api/time" } },
  },
});
dash.initialize(holder.firstChild, source, false);
