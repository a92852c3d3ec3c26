"""Columns kept on disk in buckets, so that any range of buckets can be read back alone."""

import os
from collections.abc import Iterator, Mapping
from typing import IO, Any

import numpy as np

from netgent.pcap.arrays import Array

BUCKET_BITS = 10
BUCKETS = 1 << BUCKET_BITS


class Spill:
    def __init__(self, file: IO[bytes]) -> None:
        self.sizes: Array = np.zeros(BUCKETS, np.int64)
        self.kinds: dict[str, tuple[np.dtype[Any], tuple[int, ...]]] = {}
        self._file = file
        self._batches: list[tuple[Array, dict[str, int]]] = []

    def add(self, edges: Array, columns: Mapping[str, Array]) -> None:
        """Rows `edges[b]` up to `edges[b + 1]` belong to bucket `b`."""
        starts = {}
        for name, column in columns.items():
            self.kinds[name], starts[name] = (column.dtype, column.shape[1:]), self._file.tell()
            self._file.write(np.ascontiguousarray(column).data)
        self._file.flush()
        self._batches.append((edges.astype(np.int32), starts))
        self.sizes += np.diff(edges)

    def read(self, name: str, buckets: range) -> Array:
        """The rows of these buckets, batch after batch."""
        kind, shape = self.kinds[name]
        column = np.empty((self.sizes[buckets.start : buckets.stop].sum(), *shape), kind)
        room, width = column.reshape(-1).view(np.uint8).data, column[:1].nbytes
        for edges, starts in self._batches:
            first, last = edges.item(buckets.start), edges.item(buckets.stop)
            if size := (last - first) * width:
                os.preadv(self._file.fileno(), [room[:size]], starts[name] + first * width)
                room = room[size:]
        return column


def bucket_edges(buckets: Array) -> Array:
    return np.searchsorted(buckets, np.arange(BUCKETS + 1, dtype=buckets.dtype))


def bucket_ranges(weights: Array, most: int) -> Iterator[range]:
    """Ranges that weigh at most `most`, unless one bucket does. None is empty."""
    first = total = 0
    for bucket, weight in enumerate(weights.tolist()):
        if total and weight and total + weight > most:
            yield range(first, bucket)
            first, total = bucket, 0
        total += weight
    if total:
        yield range(first, BUCKETS)
