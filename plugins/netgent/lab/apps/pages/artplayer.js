new Artplayer({
  container: holder,
  url: source,
  fullscreen: true,
  setting: true,
  playbackRate: true,
  quality: [480, 360, 240].map((height) => ({
    html: `${height}p`, url: `/programmes/${height}.mp4`, default: height === 480,
  })),
});
