{
  const video = document.querySelector("video");

  const report = () => {
    const body = JSON.stringify({
      time_s: Date.now() / 1000,
      position_s: video.currentTime,
      playing: !video.paused && !video.seeking && video.readyState > video.HAVE_CURRENT_DATA,
      muted: video.muted,
      volume: video.volume,
    });
    fetch("/api/heartbeat", { method: "POST", body, keepalive: true });
  };

  for (const name of ["playing", "pause", "seeked", "volumechange"]) {
    video.addEventListener(name, report);
  }
  setInterval(() => video.paused || report(), 1000);
}
