{
  let media = null;

  const report = () => {
    const body = JSON.stringify({
      time_s: Date.now() / 1000,
      position_s: media.currentTime,
      playing: !media.paused && !media.seeking && media.readyState > media.HAVE_CURRENT_DATA,
      muted: media.muted,
      volume: media.volume,
      rate: media.playbackRate,
      height: media.videoHeight || 0,
      ended: media.ended,
      fullscreen: !!document.fullscreenElement,
      subtitles: [...media.textTracks].some((track) => track.mode === "showing"),
      page: location.pathname,
    });
    fetch("/api/heartbeat", { method: "POST", body, keepalive: true });
  };

  // Some players make their own element after this script has run, and some repeat its events.
  const heard = ({ target }) => {
    if (!(target instanceof HTMLMediaElement)) return;
    media = target;
    report();
  };
  for (const name of ["playing", "pause", "seeked", "volumechange"]) {
    document.addEventListener(name, heard, true);
  }
  setInterval(() => !media || media.paused || report(), 1000);
}
