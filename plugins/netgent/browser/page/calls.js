// The quality of each stream of a WebRTC call, from the browser's own statistics.

const STREAM_EVENTS = { "inbound-rtp": "receive", "outbound-rtp": "send" };
const calls = new Map();
const readStats = window.RTCPeerConnection?.prototype.getStats;
let callTimer;

const isReceived = (stream) => [...calls.keys()].some((peer) =>
  peer.getReceivers().some(({ track }) => stream.getTracks?.().includes(track)));

async function sampleCall(peer, earlier, time_s) {
  if (peer.signalingState === "closed") return calls.delete(peer);
  const stats = await readStats.call(peer);
  const ms = (seconds) => seconds === undefined ? undefined : seconds * 1000;
  for (const own of stats.values()) {
    if (!STREAM_EVENTS[own.type]) continue;
    // Only the far end knows what became of the packets that were sent.
    const far = own.type === "outbound-rtp" ? stats.get(own.remoteId) : {};
    const stream = { jitter: far?.jitter, packetsLost: far?.packetsLost, ...own };
    const before = earlier.get(stream.id) || { timestamp: stream.timestamp - SAMPLE_MS };
    earlier.set(stream.id, stream);
    const added = (...names) =>
      names.reduce((sum, name) => sum + (stream[name] || 0) - (before[name] || 0), 0);
    const route = stats.get(stats.get(stream.transportId)?.selectedCandidatePairId);
    samples.push({
      time_s, event: STREAM_EVENTS[own.type], kind: stream.kind, paused: false, position_s: 0,
      media: `${activity.document}-${idOf(peer)}-${stream.id}`,
      buffer_s: added("jitterBufferDelay") / (added("jitterBufferEmittedCount") || 1),
      width: stream.frameWidth || 0, height: stream.frameHeight || 0,
      frames: stream.framesDecoded || stream.framesEncoded || 0,
      dropped_frames: stream.framesDropped || 0,
      bitrate_bps: 8000 * added("bytesReceived", "bytesSent") / (stream.timestamp - before.timestamp || 1),
      packets: added("packetsReceived", "packetsSent"), packets_lost: added("packetsLost"),
      freezes: added("freezeCount"), frozen_s: added("totalFreezesDuration"),
      jitter_ms: ms(stream.jitter), rtt_ms: ms(route?.currentRoundTripTime),
    });
  }
}

function sampleCalls() {
  const time_s = Date.now() / 1000;
  for (const [peer, earlier] of calls) sampleCall(peer, earlier, time_s).catch(() => {});
}

if (readStats) {
  window.RTCPeerConnection = window.webkitRTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(...args) {
      const peer = Reflect.construct(...args);
      calls.set(peer, new Map());
      callTimer ||= setInterval(sampleCalls, SAMPLE_MS);
      return peer;
    },
  });
}
