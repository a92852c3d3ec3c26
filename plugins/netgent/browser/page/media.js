// The state of each video and audio element, and the log of its quality.

const MEDIA_EVENTS = "loadstart play playing waiting pause seeking seeked ended resize error";
const SAMPLE_MS = 1000;
const players = new Set();
const progress = new WeakMap();
const decoded = new WeakMap();
let samples = [];

// How far it has played, which a seek does not add to and a second playing does.
function advance(player) {
  const now = performance.now();
  const last = progress.get(player) || { played: 0, movedAt: -Infinity };
  const step = player.currentTime - last.position;
  const plausible = ((now - last.at) / 1000) * Math.max(player.playbackRate, 1) + 0.3;
  if (step > 0 && step <= plausible && !player.seeking && !last.seeking) {
    last.played += step;
    last.movedAt = now;
  }
  Object.assign(last, { position: player.currentTime, at: now, seeking: player.seeking });
  progress.set(player, last);
  return last;
}

const isPreview = (player) => player.muted && !player.controls && !player.srcObject &&
  (player.loop || !!player.closest("a[href]"));

const isOwnCamera = (player) => player.muted && player.srcObject instanceof MediaStream &&
  !isReceived(player.srcObject);

function decodedRate(player) {
  const bytes = (player.webkitVideoDecodedByteCount || 0) + (player.webkitAudioDecodedByteCount || 0);
  const before = decoded.get(player) || { bytes, played: 0 };
  const { played } = advance(player);
  decoded.set(player, { bytes, played });
  const rate = 8 * (bytes - before.bytes) / (played - before.played);
  return rate > 0 && played - before.played > 0.5 ? rate : undefined;
}

function sample(player, event) {
  let buffer = 0;
  for (let i = 0; i < player.buffered.length; i++) {
    if (player.buffered.start(i) <= player.currentTime + 0.1) {
      buffer = Math.max(0, player.buffered.end(i) - player.currentTime);
    }
  }
  const quality = player.getVideoPlaybackQuality?.();
  advance(player);
  if (isPreview(player)) return;
  samples.push({
    time_s: Date.now() / 1000, event, media: `${activity.document}-${idOf(player)}`,
    position_s: player.currentTime, buffer_s: buffer, paused: player.paused,
    width: player.videoWidth || 0, height: player.videoHeight || 0,
    frames: quality?.totalVideoFrames || 0, dropped_frames: quality?.droppedVideoFrames || 0,
    bitrate_bps: event === "sample" ? decodedRate(player) : undefined,
  });
}

function noteMedia({ target, type }) {
  if (!(target instanceof HTMLMediaElement)) return;
  if (!players.size) setInterval(sampleAll, SAMPLE_MS);
  players.add(target);
  sample(target, type);
  if (type === "loadstart" && target.autoplay) sample(target, "autoplay");
}

function sampleAll() {
  for (const player of players) if (player.isConnected && !player.paused) sample(player, "sample");
}

function takeSamples(final) {
  if (final) sampleAll();
  return samples.splice(0);
}

function playerState(player) {
  const { played, movedAt } = advance(player);
  const ranges = player.seekable;
  const windowed = !Number.isFinite(player.duration) && ranges.length > 0;
  const end = windowed ? ranges.end(ranges.length - 1) : player.duration;
  return {
    id: idOf(player), position_s: player.currentTime, played_s: played,
    start_s: windowed ? ranges.start(0) : 0, end_s: Number.isFinite(end) ? end : null,
    paused: player.paused, ended: player.ended, seeking: player.seeking,
    advancing: !player.paused && player.readyState > 2 && performance.now() - movedAt < 1500,
    muted: player.muted || player.volume === 0, volume: player.volume,
    fullscreen: !!document.fullscreenElement, native_controls: player.controls,
    preview: isPreview(player), own_camera: isOwnCamera(player),
    error: player.error ? player.error.message || `media error ${player.error.code}` : "",
  };
}
