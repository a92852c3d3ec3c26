"""Decodes the IP and transport headers of a whole chunk at once."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from netgent.pcap.arrays import Array, among, gather, layout
from netgent.pcap.links import Frames, ip_frames
from netgent.pcap.reader import Chunk

TCP, UDP, SCTP = 6, 17, 132
FLAGS = {"syn": 2, "cwr": 128, "ece": 64, "urg": 32, "ack": 16, "psh": 8, "rst": 4, "fin": 1}
_FRAGMENT, _AUTHENTICATION = 44, 51
_EXTENSIONS = (0, 43, 60, _FRAGMENT, _AUTHENTICATION)
_MOST_EXTENSIONS, _MOST_OPEN_DATAGRAMS = 16, 1 << 16
_IPV4 = layout(
    20,
    first=("u1", 0),
    length=(">u2", 2),
    ident=(">u2", 4),
    fragment=(">u2", 6),
    protocol=("u1", 9),
    source=(">u4", 12),
    target=(">u4", 16),
)
_IPV6 = layout(40, length=(">u2", 4), protocol=("u1", 6), addresses=("4>u8", 8))
_EXTENSION = layout(8, next=("u1", 0), size=("u1", 1), fragment=(">u2", 2), ident=(">u4", 4))
_TRANSPORT = layout(16, ports=(">u4", 0), sequence=(">u4", 4), words=("u1", 12), flags=("u1", 13))


@dataclass
class Packets:
    """One entry in each array for each IP packet. Positions are in the chunk's buffer."""

    frames: Frames
    version: Array
    addresses: Array
    """Four rows: the high and low halves of the source, then of the target."""
    protocol: Array
    ports: Array
    """The source port in the high half, and the target port in the low."""
    flags: Array
    sequence: Array
    transport_start: Array
    payload_start: Array
    """The same as `transport_start` where there is no TCP or UDP header."""
    payload_size: Array
    """By the headers, however much was captured. Zero in all but a datagram's first fragment."""


@dataclass
class _Network:
    version: Array
    addresses: Array
    protocol: Array
    transport_start: Array
    end: Array
    ident: Array
    fragment_offset: Array
    more_fragments: Array


class Decoder:
    """Give it one file's chunks in order, as a datagram's fragments may lie in several."""

    def __init__(self) -> None:
        self.left_out: Counter[str] = Counter()
        self._datagrams: dict[tuple[int, ...], tuple[int, int]] = {}

    def decode(self, chunk: Chunk) -> Packets:
        frames = ip_frames(chunk, self.left_out)
        first = gather(chunk.buffer, frames.ip_start, "u1")
        is4, is6 = (first >= 0x45) & (first <= 0x4F), first >> 4 == 6
        whole = frames.end - frames.ip_start >= np.where(is6, 40, 20)
        frames = frames.where((is4 | is6) & whole, "no whole IP header", self.left_out)
        network = _network(chunk.buffer, frames)
        packets = _transport(chunk.buffer, frames, network)
        self._join_fragments(network, packets)
        return packets

    def _join_fragments(self, network: _Network, packets: Packets) -> None:
        """Gives each later fragment the protocol and ports of its datagram's first."""
        rows = np.flatnonzero(network.more_fragments | (network.fragment_offset > 0))
        # In IPv6 only the first fragment knows the protocol, so it is no part of the name.
        protocols = network.protocol[rows] * (network.version[rows] == 4)
        parts = [*network.addresses[:, rows], network.ident[rows], protocols]
        names = zip(*(part.tolist() for part in parts), strict=True)
        early: dict[tuple[int, ...], list[int]] = {}
        for row, name in zip(rows.tolist(), names, strict=True):
            early.setdefault(name, []).append(row)
            if not network.fragment_offset[row]:
                if len(self._datagrams) >= _MOST_OPEN_DATAGRAMS:
                    self._datagrams = dict(list(self._datagrams.items())[-4096:])
                self._datagrams[name] = packets.protocol[row], packets.ports[row]
            if name in self._datagrams:
                for known in early.pop(name):
                    packets.protocol[known], packets.ports[known] = self._datagrams[name]


def _network(buffer: bytearray, frames: Frames) -> _Network:
    head = gather(buffer, frames.ip_start, _IPV4)
    first, fragment = head["first"].copy(), head["fragment"].astype(np.uint16)
    addresses = np.zeros((4, len(head)), np.uint64)
    addresses[1], addresses[3] = head["source"], head["target"]
    length = head["length"].astype(np.int64)
    network = _Network(
        version=first >> 4,
        addresses=addresses,
        protocol=head["protocol"].copy(),
        transport_start=frames.ip_start + (first & 15) * 4,
        end=frames.ip_start + length,
        ident=head["ident"].astype(np.uint32),
        fragment_offset=fragment & 0x1FFF,
        more_fragments=fragment & 0x2000 > 0,
    )
    if len(rows := np.flatnonzero(network.version == 6)):
        head = gather(buffer, frames.ip_start[rows], _IPV6)
        length[rows], network.protocol[rows] = head["length"], head["protocol"]
        addresses[:, rows] = head["addresses"].T
        network.transport_start[rows] = frames.ip_start[rows] + 40
        network.end[rows] = network.transport_start[rows] + length[rows]
        network.fragment_offset[rows], network.more_fragments[rows] = 0, False
        _skip_extensions(buffer, frames, network, rows)
    # Segmentation offload leaves the length at zero.
    rows = np.flatnonzero(length == 0)
    network.end[rows] = frames.start[rows] + frames.wire_length[rows]
    return network


def _skip_extensions(buffer: bytearray, frames: Frames, network: _Network, rows: Array) -> None:
    for _ in range(_MOST_EXTENSIONS):
        rows = rows[among(network.protocol[rows], _EXTENSIONS)]
        captured = network.transport_start[rows] + 8 <= frames.end[rows]
        if not len(rows := rows[captured & (network.fragment_offset[rows] == 0)]):
            return
        head = gather(buffer, network.transport_start[rows], _EXTENSION)
        kind, size = network.protocol[rows], head["size"].astype(np.int64)
        split = kind == _FRAGMENT
        network.ident[rows[split]] = head["ident"][split]
        network.fragment_offset[rows[split]] = head["fragment"][split] >> 3
        network.more_fragments[rows[split]] = head["fragment"][split] & 1
        network.transport_start[rows] += np.select(
            [split, kind == _AUTHENTICATION], [8, 4 * size + 8], 8 * size + 8
        )
        network.protocol[rows] = head["next"]


def _transport(buffer: bytearray, frames: Frames, network: _Network) -> Packets:
    start, protocol = network.transport_start, network.protocol
    head = gather(buffer, start, _TRANSPORT)
    room = (np.minimum(frames.end, network.end) - start) * (network.fragment_offset == 0)
    tcp, udp = (protocol == TCP) & (room >= 14), (protocol == UDP) & (room >= 8)
    has_ports = ((protocol == TCP) | (protocol == UDP) | (protocol == SCTP)) & (room >= 4)
    sequence = head["sequence"].astype(np.uint32)
    payload_start = start + np.where(tcp, (head["words"] >> 4) * 4, 8 * udp)
    size = (network.end - payload_start) * (tcp | udp)
    # UDP's length, where TCP has its sequence number, covers the fragments to come.
    split = np.flatnonzero(udp & network.more_fragments)
    size[split] = (sequence[split] >> 16).astype(np.int64) - 8
    return Packets(
        frames=frames,
        version=network.version,
        addresses=network.addresses,
        protocol=protocol,
        ports=head["ports"].astype(np.uint32) * has_ports,
        flags=head["flags"] * tcp,
        sequence=sequence,
        transport_start=start,
        payload_start=payload_start,
        payload_size=np.maximum(size, 0).astype(np.uint32),
    )
