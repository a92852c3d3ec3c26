"""Sorts a capture's packets by the two endpoints that they pass between, in bounded memory."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from netgent.features.hellos import hello_spans
from netgent.features.segments import heads, ranges
from netgent.features.spill import BUCKET_BITS, Spill, bucket_edges, bucket_ranges
from netgent.pcap.arrays import Array, gather
from netgent.pcap.packets import Decoder, Packets
from netgent.pcap.reader import CaptureFile, Chunk
from netgent.pcap.writer import ETHERNET

_PACKETS_PER_FLOW_ROW = 8  # A flow's row takes as much memory as this many packets.


class Group:
    """Whole conversations, each with its packets together and in the file's order."""

    def __init__(self, packets: Spill, stretches: Spill, buckets: range) -> None:
        self._packets, self._stretches, self._buckets = packets, stretches, buckets
        keys, counts = stretches.read("key", buckets), stretches.read("count", buckets)
        order = np.argsort(keys, kind="stable")
        self._rows = ranges((np.cumsum(counts) - counts)[order], counts[order]).astype(np.int32)
        first = heads(keys[order])
        self._first_stretches = order[first]
        self.starts: Array = (np.cumsum(counts[order]) - counts[order])[first]

    def column(self, name: str, rows: Array | slice = slice(None)) -> Array:
        """Read anew each time, so that a conversation of millions holds one column at once."""
        values: Array = self._packets.read(name, self._buckets)[self._rows[rows]]
        return values

    def identity(self, name: str) -> Array:
        """For each conversation, as its first packet had it."""
        values: Array = self._stretches.read(name, self._buckets)[self._first_stretches]
        return values


class Conversations:
    def __init__(self, capture: CaptureFile, scratch: IO[bytes], *, hellos: bool) -> None:
        self._packets, self._stretches = Spill(scratch), Spill(scratch)
        self.first_ns, self.last_ns, self.end_position = 2**63 - 1, 0, 1
        self.bytes = 0
        decoder = Decoder()
        for chunk in capture.chunks():
            if len((packets := decoder.decode(chunk)).ports):
                self._add(chunk, packets, hellos=hellos)
        self.packets, self.left_out = int(self._packets.sizes.sum()), dict(decoder.left_out)

    def groups(self, most_packets: int) -> Iterator[Group]:
        weights = self._packets.sizes + _PACKETS_PER_FLOW_ROW * self._stretches.sizes
        for buckets in bucket_ranges(weights, most_packets):
            yield Group(self._packets, self._stretches, buckets)

    def _add(self, chunk: Chunk, packets: Packets, *, hellos: bool) -> None:
        frames = packets.frames
        keys, side = _keys(packets)
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(heads(keys[order]))
        first, bounds = order[starts], np.append(starts, len(order))
        edges = bucket_edges(keys[first] >> (64 - BUCKET_BITS))
        columns = {
            "time_ns": frames.time_ns,
            "size": frames.wire_length,
            "payload": packets.payload_size,
            "flags": packets.flags,
            "sequence": packets.sequence,
            "side": side,
            "position": frames.start + chunk.position,
        }
        if hellos:
            columns |= {
                "hello": hello_spans(chunk.buffer, packets),
                "captured": (frames.end - frames.start).astype(np.uint32),
                "link_bytes": (frames.ip_start - frames.start).astype(np.uint8),
                "link_type": frames.link_type,
            }
        self._packets.add(bounds[edges], {name: column[order] for name, column in columns.items()})
        macs = gather(chunk.buffer, frames.start[first], "V12").view(np.uint8).reshape(-1, 2, 6)
        macs[frames.link_type[first] != ETHERNET] = 0
        identities = {
            "key": keys[first],
            "count": np.diff(bounds),
            "addresses": packets.addresses[:, first].T.reshape(-1, 2, 2),
            "ports": packets.ports[first].astype(">u4").view(">u2").reshape(-1, 2),
            "macs": macs[:, ::-1],
            "protocol": packets.protocol[first],
            "ip_version": packets.version[first],
            "vlan_id": frames.vlan[first],
        }
        self._stretches.add(edges, identities)
        self.first_ns = min(self.first_ns, int(frames.time_ns.min()))
        self.last_ns = max(self.last_ns, int(frames.time_ns.max()))
        self.end_position = chunk.position + len(chunk.buffer)
        self.bytes += int(frames.wire_length.sum(dtype=np.int64))


def _keys(packets: Packets) -> tuple[Array, Array]:
    """A hash that is the same both ways, and which of the two ends sent each packet."""
    shared = packets.frames.vlan.astype(np.uint64) << 16
    shared |= packets.protocol.astype(np.uint16) << 8 | packets.version
    shared <<= 16
    wide = packets.version.max() == 6
    source, target = (
        _mixed(_mixed(low ^ _mixed(high.copy()) if wide else low.copy()) + (shared | port))
        for high, low, port in (
            (*packets.addresses[:2], packets.ports >> 16),
            (*packets.addresses[2:], packets.ports & 0xFFFF),
        )
    )
    return source + target, source > target


def _mixed(values: Array) -> Array:
    """SplitMix64's finaliser, in place. It leaves zero as it is."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> shift
        values *= factor
    values ^= values >> 31
    return values
