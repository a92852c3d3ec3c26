"""Joins what a run did, and how its media played, to its flows and windows."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from netgent.pcap.arrays import Array
from netgent.states.run import Event, QoeSample, Request
from netgent.traces.quality import shown, streams

DNS_FIELDS = ("dns.qry.name", "dns.a", "dns.aaaa")
_STALE_MS = 2500
_TICK_MS = 1500
_SLACK_MS = 250  # QUIC queues its first request before its first packet leaves.
_TCP, _UDP = 6, 17
_QUALITY = {
    "width": pl.Int64,
    "height": pl.Int64,
    "buffer_s": pl.Float64,
    "dropped_frames": pl.Int64,
    "playback": pl.String,
    "bitrate_bps": pl.Float64,
}


def label_flows(
    flows: pl.DataFrame, events: Sequence[Event], requests: Sequence[Request]
) -> pl.DataFrame:
    """`flows` must have the columns `DNS_FIELDS`, which are used up."""
    # A flow's time is rounded down, and so could fall just before the action that caused it.
    moments_s = (flows["bidirectional_first_seen_ms"].to_numpy() + 1) / 1e3
    carried, texts = _carried(flows, requests), pl.List(pl.String)
    return flows.drop(DNS_FIELDS).with_columns(
        _hosts(flows, requests, carried),
        *_activity(events, moments_s),
        pl.Series("requests", [[r.url for r in own] for own in carried], texts),
        pl.Series("resource_types", [[r.resource_type for r in own] for own in carried], texts),
    )


def label_windows(
    windows: pl.DataFrame, window_ms: int, events: Sequence[Event], qoe: Sequence[QoeSample]
) -> pl.DataFrame:
    """Each window gets the labels of its middle."""
    middles_ms = windows["start_ms"] + window_ms // 2
    return (
        windows.with_columns(*_activity(events, middles_ms.to_numpy() / 1e3), time_ms=middles_ms)
        .join_asof(quality_table(qoe), on="time_ms", tolerance=_STALE_MS)
        .join_asof(call_table(qoe), on="time_ms", strategy="forward", tolerance=_TICK_MS)
        .drop("time_ms")
    )


def quality_table(qoe: Sequence[QoeSample]) -> pl.DataFrame:
    """The quality over time of the media element that was last on screen and playing."""
    rows = [
        (
            *(round(s.time_s * 1e3), s.width or None, s.height or None),
            *(s.buffer_s, s.dropped_frames, playback, s.bitrate_bps),
        )
        for s, playback in shown(qoe)
    ]
    table = pl.DataFrame(rows, {"time_ms": pl.Int64, **_QUALITY}, orient="row")
    # Only the samples of each second have a rate, not those that an event prompted.
    rate = pl.when(pl.col("playback") == "playing").then(pl.col("bitrate_bps").forward_fill())
    return table.with_columns(bitrate_bps=rate)


def call_table(qoe: Sequence[QoeSample]) -> pl.DataFrame:
    """The quality over time of all that a call received."""
    rows = [
        (round(s.time_s * 1e3), s.bitrate_bps, s.jitter_ms, s.rtt_ms, s.packets, s.packets_lost)
        for s in streams(qoe, "receive")
    ]
    measures = dict.fromkeys(("bps", "jitter_ms", "rtt_ms", "packets", "lost"), pl.Float64)
    table = pl.DataFrame(rows, {"time_ms": pl.Int64, **measures}, orient="row")
    # A packet that was counted as lost may still come, which makes the next count negative.
    lost = pl.col("lost").sum().clip(0)
    return (
        table.group_by("time_ms")
        .agg(
            call_bps=pl.col("bps").sum(),
            call_jitter_ms=pl.col("jitter_ms").max(),
            call_rtt_ms=pl.col("rtt_ms").max(),
            call_loss=(lost / (lost + pl.col("packets").sum())).fill_nan(None),
        )
        .sort("time_ms")
    )


def _carried(flows: pl.DataFrame, requests: Sequence[Request]) -> list[list[Request]]:
    """Each request goes to the last flow that began from its port before it was sent."""
    by_port = defaultdict[tuple[int, int], list[tuple[int, int]]](list)
    columns = ("protocol", "src_port", "bidirectional_first_seen_ms")
    for row, (protocol, port, first_ms) in enumerate(flows.select(columns).iter_rows()):
        by_port[protocol, port].append((first_ms, row))
    carried: list[list[Request]] = [[] for _ in range(flows.height)]
    for request in requests:
        if request.local_port and request.sent_s:
            own = by_port[_UDP if request.http == "3" else _TCP, request.local_port]
            if begun := [each for each in own if each[0] <= request.sent_s * 1e3 + _SLACK_MS]:
                carried[max(begun)[1]].append(request)
    return carried


def _activity(events: Sequence[Event], moments_s: Array) -> list[pl.Series]:
    """The state and action at each moment. An interrupt began later, so it wins."""
    labels = {kind: np.full(len(moments_s), None) for kind in ("state", "action")}
    for event in sorted(events, key=lambda event: (event.start_s, event.kind == "action")):
        during = (event.start_s <= moments_s) & (moments_s < event.end_s)
        labels["action"][during] = event.action
        if event.kind == "state":
            labels["state"][during] = event.state
    return [pl.Series(kind, values.tolist(), pl.String) for kind, values in labels.items()]


def _hosts(
    flows: pl.DataFrame, requests: Sequence[Request], carried: Sequence[Sequence[Request]]
) -> pl.Series:
    """The server name or the first request's; else the one that led to the address or the port."""
    by_address, by_port = defaultdict(set), defaultdict(set)
    for names, *answers in flows.select(DNS_FIELDS).drop_nulls().iter_rows():
        for address in (*answers[0], *answers[1]):
            by_address[address].update(names)
    for request in requests:
        if (url := urlsplit(request.url)).hostname:
            by_port[url.port or (443 if url.scheme in ("https", "wss") else 80)].add(url.hostname)
    hosts = []
    columns = ("requested_server_name", "dst_ip", "dst_port")
    for (said, address, port), own in zip(flows.select(columns).rows(), carried, strict=True):
        name = said or (urlsplit(own[0].url).hostname if own else None)
        # A name that was looked up has shown its addresses, and this is not among them.
        names = by_address.get(address) or by_port[port].difference(*by_address.values())
        hosts.append(name or (min(names) if len(names) == 1 else None))
    return pl.Series("host", hosts, pl.String)
