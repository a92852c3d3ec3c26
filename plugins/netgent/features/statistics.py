"""NFStream's statistics of each flow: sizes, gaps and flags, both ways and each way."""

import numpy as np

from netgent.features.flows import Flows
from netgent.features.segments import gaps
from netgent.pcap.arrays import Array
from netgent.pcap.packets import FLAGS

DIRECTIONS = ("bidirectional", "src2dst", "dst2src")


def flow_statistics(flows: Flows) -> dict[str, Array]:
    size = flows.group.column("size")
    replies = np.add.reduceat(flows.reply, flows.starts, dtype=np.int64)
    ways: list[tuple[Array | slice, Array]] = [
        (slice(None), flows.counts),
        (~flows.reply, flows.counts - replies),
        (flows.reply, replies),
    ]
    columns = {}
    for direction, (rows, counts) in zip(DIRECTIONS, ways, strict=True):
        seen = counts > 0
        found = _summary(flows.time_ms[rows], size[rows], flows.flags[rows], counts[seen])
        for name, values in found.items():
            column = columns[f"{direction}_{name}"] = np.zeros(len(flows), values.dtype)
            column[seen] = values
    return columns


def _summary(time_ms: Array, size: Array, flags: Array, counts: Array) -> dict[str, Array]:
    starts = np.cumsum(counts) - counts
    first, last = np.minimum.reduceat(time_ms, starts), np.maximum.reduceat(time_ms, starts)
    total = np.add.reduceat(size, starts, dtype=np.int64)
    gap = gaps(time_ms, starts).astype(np.uint32)  # A longer gap would have ended the flow.
    columns = {
        "first_seen_ms": first,
        "last_seen_ms": last,
        "duration_ms": last - first,
        "packets": counts,
        "bytes": total,
        "min_ps": np.minimum.reduceat(size, starts).astype(np.int64),
        **_spread("ps", size, starts, counts),
    }
    spread = _spread("piat_ms", gap, starts, counts - 1)
    gap[starts[counts > 1]] = 2**32 - 1  # No gap comes before a flow's first packet.
    columns |= {"min_piat_ms": np.minimum.reduceat(gap, starts).astype(np.int64), **spread}
    for name, bit in FLAGS.items():
        columns[f"{name}_packets"] = np.add.reduceat(flags & bit, starts, dtype=np.int64) // bit
    return columns


def _spread(name: str, values: Array, starts: Array, counts: Array) -> dict[str, Array]:
    floats = values.astype(np.float64)
    total = np.add.reduceat(floats, starts)
    mean = total / np.maximum(counts, 1)
    squares = np.add.reduceat(np.square(floats, out=floats), starts)
    variance = np.maximum(squares - total * mean, 0) / np.maximum(counts - 1, 1)
    return {
        f"mean_{name}": mean,
        f"stddev_{name}": np.sqrt(variance),
        f"max_{name}": np.maximum.reduceat(values, starts).astype(np.int64),
    }
