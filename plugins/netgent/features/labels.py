"""Joins what a run did, and how its media played, to its flows and windows."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from netgent.pcap.arrays import Array
from netgent.states.run import Event, QoeSample, Request

DNS_FIELDS = ("dns.qry.name", "dns.a", "dns.aaaa")
_STALE_MS = 2500
_QUALITY = {
    "width": pl.Int64,
    "height": pl.Int64,
    "buffer_s": pl.Float64,
    "dropped_frames": pl.Int64,
    "playback": pl.String,
}


def label_flows(
    flows: pl.DataFrame, events: Sequence[Event], requests: Sequence[Request]
) -> pl.DataFrame:
    """`flows` must have the columns `DNS_FIELDS`, which are used up."""
    # A flow's time is rounded down, and so could fall just before the action that caused it.
    moments_s = (flows["bidirectional_first_seen_ms"].to_numpy() + 1) / 1e3
    hosts = _hosts(flows, requests)
    return flows.drop(DNS_FIELDS).with_columns(hosts, *_activity(events, moments_s))


def label_windows(
    windows: pl.DataFrame, window_ms: int, events: Sequence[Event], qoe: Sequence[QoeSample]
) -> pl.DataFrame:
    """Each window gets the labels of its middle."""
    middles_ms = windows["start_ms"] + window_ms // 2
    return (
        windows.with_columns(*_activity(events, middles_ms.to_numpy() / 1e3), time_ms=middles_ms)
        .join_asof(quality_table(qoe), on="time_ms", tolerance=_STALE_MS)
        .drop("time_ms")
    )


def quality_table(qoe: Sequence[QoeSample]) -> pl.DataFrame:
    """The quality over time of the media element that was last on screen and playing."""
    rows, shown, playback = [], None, dict[str, str]()
    for sample in sorted(qoe, key=lambda sample: sample.time_s):
        playback[sample.media] = _playback(playback.get(sample.media, "starting"), sample)
        if shown is None or sample.event == "playing" or playback[shown] == "paused":
            shown = sample.media
        if sample.media == shown:
            size = (sample.width or None, sample.height or None)
            measured = (*size, sample.buffer_s, sample.dropped_frames, playback[shown])
            rows.append((round(sample.time_s * 1e3), *measured))
    return pl.DataFrame(rows, {"time_ms": pl.Int64, **_QUALITY}, orient="row")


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


def _activity(events: Sequence[Event], moments_s: Array) -> list[pl.Series]:
    """The state and action at each moment. An interrupt began later, so it wins."""
    labels = {kind: np.full(len(moments_s), None) for kind in ("state", "action")}
    for event in sorted(events, key=lambda event: (event.start_s, event.kind == "action")):
        during = (event.start_s <= moments_s) & (moments_s < event.end_s)
        labels["action"][during] = event.action
        if event.kind == "state":
            labels["state"][during] = event.state
    return [pl.Series(kind, values.tolist(), pl.String) for kind, values in labels.items()]


def _hosts(flows: pl.DataFrame, requests: Sequence[Request]) -> pl.Series:
    """The server name; or else the one name that led to the address; or else to the port."""
    by_address, by_port = defaultdict(set), defaultdict(set)
    for names, *answers in flows.select(DNS_FIELDS).drop_nulls().iter_rows():
        for address in (*answers[0], *answers[1]):
            by_address[address].update(names)
    for request in requests:
        if (url := urlsplit(request.url)).hostname:
            by_port[url.port or (443 if url.scheme in ("https", "wss") else 80)].add(url.hostname)
    hosts = []
    columns = ("requested_server_name", "dst_ip", "dst_port")
    for name, address, port in flows.select(columns).iter_rows():
        # A name that was looked up has shown its addresses, and this is not among them.
        names = by_address.get(address) or by_port[port].difference(*by_address.values())
        hosts.append(name or (min(names) if len(names) == 1 else None))
    return pl.Series("host", hosts, pl.String)
