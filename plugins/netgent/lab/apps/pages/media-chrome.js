holder.innerHTML = `<media-controller>
  <video slot="media" src="${source}" width="854" height="480" preload="metadata">
    <track kind="subtitles" label="English" srclang="en" src="/assets/subtitles.vtt">
  </video>
  <media-playback-rate-menu hidden anchor="auto"></media-playback-rate-menu>
  <media-control-bar>
    <media-play-button></media-play-button>
    <media-seek-backward-button></media-seek-backward-button>
    <media-seek-forward-button></media-seek-forward-button>
    <media-mute-button></media-mute-button>
    <media-time-range></media-time-range>
    <media-captions-button></media-captions-button>
    <media-playback-rate-menu-button></media-playback-rate-menu-button>
    <media-fullscreen-button></media-fullscreen-button>
  </media-control-bar>
</media-controller>`;
