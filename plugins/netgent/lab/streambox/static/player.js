{
  const player = document.querySelector("[data-content-id]");
  const contentId = Number(player.dataset.contentId);
  const video = player.querySelector("video");
  const seekBar = player.querySelector("[role=slider]");
  const volume = player.querySelector("input");
  const [playButton, muteButton, fullScreenButton] = player.querySelectorAll("button");

  const hls = new Hls({ maxMaxBufferLength: 30 });
  hls.loadSource(`/stream/${contentId}/master.m3u8`);
  hls.attachMedia(video);

  const clock = (seconds) =>
    `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

  function draw() {
    const [position, duration] = [video.currentTime, video.duration || 0];
    playButton.ariaLabel = video.paused ? "Play" : "Pause";
    muteButton.ariaLabel = video.muted ? "Unmute" : "Mute";
    seekBar.ariaValueMax = Math.floor(duration);
    seekBar.ariaValueNow = Math.floor(position);
    seekBar.ariaValueText = `${clock(position)} of ${clock(duration)}`;
    seekBar.firstElementChild.style.width = `${duration && (100 * position) / duration}%`;
    player.querySelector("time").textContent = `${clock(position)} / ${clock(duration)}`;
  }

  function seekTo(seconds) {
    if (video.duration) video.currentTime = Math.min(Math.max(seconds, 0), video.duration);
  }

  function seekToPointer(event) {
    const bar = seekBar.getBoundingClientRect();
    seekTo(((event.clientX - bar.left) / bar.width) * video.duration);
  }

  const togglePlay = () => (video.paused ? video.play() : video.pause());
  playButton.addEventListener("click", togglePlay);
  video.addEventListener("click", togglePlay);
  muteButton.addEventListener("click", () => (video.muted = !video.muted));
  volume.addEventListener("input", () => (video.volume = volume.valueAsNumber));
  fullScreenButton.addEventListener("click", () => player.requestFullscreen());

  seekBar.addEventListener("pointerdown", (event) => {
    seekBar.setPointerCapture(event.pointerId);
    seekToPointer(event);
  });
  seekBar.addEventListener("pointermove", (event) => {
    if (seekBar.hasPointerCapture(event.pointerId)) seekToPointer(event);
  });
  seekBar.addEventListener("keydown", (event) => {
    const far = video.duration;
    const step = { ArrowLeft: -5, ArrowRight: 5, PageDown: -60, PageUp: 60, Home: -far, End: far };
    if (!(event.key in step)) return;
    event.preventDefault();
    seekTo(video.currentTime + step[event.key]);
  });

  for (const name of ["durationchange", "timeupdate", "seeking", "play", "pause", "volumechange"]) {
    video.addEventListener(name, draw);
  }
}
