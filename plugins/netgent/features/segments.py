"""Arithmetic on arrays whose rows come in consecutive segments, such as a flow's packets."""

import numpy as np

from netgent.pcap.arrays import Array


def heads(keys: Array) -> Array:
    """Marks each row whose key differs from that of the row before."""
    marks = np.ones(len(keys), bool)
    marks[1:] = keys[1:] != keys[:-1]
    return marks


def ranges(starts: Array, counts: Array) -> Array:
    """`range(start, start + count)` for each pair, end to end."""
    rows = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    rows += np.arange(len(rows), dtype=np.int32)
    return rows


def places(keys: Array) -> Array:
    """Each row's place in its segment, from 0."""
    rows = np.arange(len(keys))
    place: Array = rows - np.maximum.accumulate(rows * heads(keys))
    return place


def gaps(times: Array, starts: Array) -> Array:
    """The time since the row before: 0 at a segment's start, and where the clock went back."""
    since = np.empty_like(times)
    np.subtract(times[1:], times[:-1], out=since[1:])
    since[starts] = 0
    return np.maximum(since, 0, out=since)
