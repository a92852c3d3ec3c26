holder.innerHTML = "<video controls width=854 height=480></video>";
const hls = new Hls({ maxMaxBufferLength: 30 });
hls.loadSource(source);
hls.attachMedia(holder.firstChild);
