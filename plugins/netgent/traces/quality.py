"""What a run's quality log says of its media: over time, and in sum."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from msgspec import Struct

from netgent.states.run import QoeSample


class Quality(Struct, frozen=True, omit_defaults=True):
    """Of the media that was shown and the streams that were received."""

    startup_s: float | None
    """From the first request to play until it played."""
    stalls: int
    stalled_s: float
    height: float | None
    dropped_frames: int
    bitrate_bps: float | None
    jitter_ms: float | None = None
    loss: float | None = None


def streams(qoe: Sequence[QoeSample], event: str | None = None) -> list[QoeSample]:
    """The samples of a call's streams: all, or those that `send` or `receive`."""
    return [sample for sample in qoe if sample.kind and event in (None, sample.event)]


def shown(qoe: Sequence[QoeSample]) -> Iterator[tuple[QoeSample, str]]:
    """The samples of the element that last began to play, each with the state of its playback."""
    media, playback = None, dict[str, str]()
    for sample in sorted((s for s in qoe if not s.kind), key=lambda sample: sample.time_s):
        playback[sample.media] = _playback(playback.get(sample.media, "starting"), sample)
        if media is None or sample.event == "playing" or playback[media] == "paused":
            media = sample.media
        if sample.media == media:
            yield sample, playback[media]


def _playback(before: str, sample: QoeSample) -> str:
    """Waiting counts as a stall only if it interrupts playing."""
    if sample.paused or sample.event == "ended":
        return "paused"
    if sample.event in ("playing", "seeking"):
        return sample.event
    if sample.event == "waiting":
        return {"playing": "stalled", "paused": "starting"}.get(before, before)
    if before in ("starting", "paused") or sample.event == "seeked":
        return "playing" if sample.buffer_s > 0 and sample.frames else "starting"
    return before


def played_s(qoe: Sequence[QoeSample]) -> float:
    """How far media advanced by playing. A seek does not count."""
    total, previous = 0.0, dict[str, QoeSample]()
    for sample in sorted(qoe, key=lambda sample: sample.time_s):
        if (before := previous.get(sample.media)) and sample.event not in ("seeking", "seeked"):
            advance = sample.position_s - before.position_s
            if 0 < advance <= 4 * (sample.time_s - before.time_s) + 0.5:
                total += advance
        previous[sample.media] = sample
    return total


def summarize(qoe: Sequence[QoeSample]) -> Quality | None:
    if not qoe:
        return None
    timeline, received = list(shown(qoe)), streams(qoe, "receive")
    stalls = [(a, b) for (a, state), (b, _) in pairwise(timeline) if state == "stalled"]
    ticks = [sample for sample, _ in timeline if sample.event == "sample"]
    rates = [sample.bitrate_bps for sample in ticks if sample.bitrate_bps]
    if received:
        rates = [sum(s.bitrate_bps or 0 for s in received) / len({s.time_s for s in received})]
    lost = max(sum(sample.packets_lost or 0 for sample in received), 0)
    due = lost + sum(sample.packets or 0 for sample in received)
    return Quality(
        startup_s=_startup_s(qoe),
        stalls=sum(b[1] == "stalled" != a[1] for a, b in pairwise(timeline))
        + sum(sample.freezes or 0 for sample in received),
        stalled_s=sum(b.time_s - a.time_s for a, b in stalls)
        + sum(sample.frozen_s or 0 for sample in received),
        height=_mean([sample.height for sample in received or ticks if sample.height]),
        dropped_frames=sum({s.media: s.dropped_frames for s in received or ticks}.values()),
        bitrate_bps=_mean(rates),
        jitter_ms=_mean([s.jitter_ms for s in received if s.jitter_ms is not None]),
        loss=lost / due if due else None,
    )


def _startup_s(qoe: Sequence[QoeSample]) -> float | None:
    if not (began := next((sample for sample in qoe if sample.event == "playing"), None)):
        return None
    # With autoplay, `play` comes only once there is data, so the wait begins with the loading.
    own = [s for s in qoe if s.media == began.media and s.time_s <= began.time_s]
    asked = next((s for s in own if s.event in ("play", "autoplay")), began)
    return began.time_s - asked.time_s


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
