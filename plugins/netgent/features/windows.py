"""A capture's traffic in each window of time."""

import numpy as np

from netgent.errors import InputError
from netgent.features.flows import Flows
from netgent.features.segments import gaps, heads
from netgent.pcap.arrays import Array

BURST_GAP_MS = 50
RECENT_WINDOWS = 10
MOST_WINDOWS = 2_000_000
_TOTALS = ("packets", "bytes", "bursts", "largest_burst_bytes")


class Windows:
    def __init__(self, first_ns: int, last_ns: int, window_ms: int) -> None:
        self._first_ms, self._window_ms = first_ns // 10**6, window_ms
        self._count = max((last_ns // 10**6 - self._first_ms) // window_ms + 1, 0)
        if self._count > MOST_WINDOWS:
            raise InputError(
                f"The capture spans {self._count:,} windows of {window_ms / 1e3:g} s, and the "
                f"limit is {MOST_WINDOWS:,}. Choose a longer window."
            )
        names = [f"{way}_{total}" for way in ("down", "up") for total in _TOTALS]
        self._totals = {name: np.zeros(self._count, np.int64) for name in [*names, "active_flows"]}

    def add(self, flows: Flows, inbound: Array) -> None:
        """`inbound` marks the flows that the far end began."""
        size, payload = flows.group.column("size"), flows.group.column("payload")
        flow = np.repeat(np.arange(len(flows), dtype=np.int32), flows.counts)
        window = ((flows.time_ms - self._first_ms) // self._window_ms).astype(np.int32)
        down = flows.reply != inbound[flow]
        self._sum("active_flows", window[heads(flow) | heads(window)])
        for way, rows in (("down", down), ("up", ~down)):
            self._sum(f"{way}_packets", window[rows])
            self._sum(f"{way}_bytes", window[rows], size[rows])
            data = np.flatnonzero(rows & (payload > 0))
            begins = heads(flow[data])
            starts = np.flatnonzero(begins | (gaps(flows.time_ms[data], begins) >= BURST_GAP_MS))
            self._sum(f"{way}_bursts", window[data[starts]])
            bursts = np.add.reduceat(size[data], starts, dtype=np.int64)
            np.maximum.at(self._totals[f"{way}_largest_burst_bytes"], window[data[starts]], bursts)

    def columns(self) -> dict[str, Array]:
        index = np.arange(self._count)
        columns = {"window": index, "start_ms": self._first_ms + index * self._window_ms}
        for way in ("down", "up"):
            bps = self._totals[f"{way}_bytes"] * 8e3 / self._window_ms
            so_far = np.concatenate([np.zeros(RECENT_WINDOWS), np.cumsum(bps)])
            recent = so_far[RECENT_WINDOWS:] - so_far[:-RECENT_WINDOWS]
            columns[f"{way}_bps"] = bps
            columns[f"{way}_recent_bps"] = recent / np.minimum(index + 1, RECENT_WINDOWS)
        return columns | self._totals

    def _sum(self, name: str, window: Array, weights: Array | None = None) -> None:
        self._totals[name] += np.bincount(window, weights, self._count).astype(np.int64)
