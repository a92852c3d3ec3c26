"""Finds the frames of a chunk, and the IP header in each."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from netgent.pcap.arrays import Array, among, gather, layout
from netgent.pcap.reader import Chunk
from netgent.pcap.writer import ETHERNET

# For each link type: its header's size, and where in it the EtherType is, if it has one.
_LINKS: dict[int, tuple[int, int | None]] = {
    ETHERNET: (14, 12),
    113: (16, 14),  # Linux cooked (SLL)
    276: (20, 0),  # SLL2
    **dict.fromkeys((0, 108), (4, None)),  # BSD loopback
    **dict.fromkeys((12, 14, 101, 228, 229), (0, None)),  # raw IP
}
_IPV4, _IPV6, _PPPOE, _MPLS, _VLANS = 0x0800, 0x86DD, 0x8864, 0x8847, (0x8100, 0x88A8, 0x9100)
_PPP_IP = (0x21, 0x57)
_MOST_TAGS = 8


class Frames(NamedTuple):
    time_ns: Array
    wire_length: Array
    link_type: Array
    start: Array
    end: Array
    ip_start: Array
    vlan: Array

    def where(self, kept: Array, reason: str, left_out: Counter[str]) -> "Frames":
        if kept.all():
            return self
        left_out[reason] += int(np.count_nonzero(~kept))
        return Frames(*(column[kept] for column in self))


def ip_frames(chunk: Chunk, left_out: Counter[str]) -> Frames:
    """The frames that say that they carry IP. The others are counted in `left_out`."""
    frames = _records(chunk, left_out)
    link_types = {interface.link_type for interface in chunk.interfaces}
    for link_type in link_types - _LINKS.keys():
        frames = frames.where(frames.link_type != link_type, f"link type {link_type}", left_out)
    ether_type = np.full(len(frames.start), _IPV4, np.uint16)
    for link_type in link_types & _LINKS.keys():
        size, type_at = _LINKS[link_type]
        rows = frames.link_type == link_type if len(link_types) > 1 else slice(None)
        frames.ip_start[rows] += size
        if type_at is not None:
            ether_type[rows] = gather(chunk.buffer, frames.start[rows] + type_at, ">u2")
    rows = np.flatnonzero((ether_type != _IPV4) & (ether_type != _IPV6))
    if len(rows):
        _skip_tags(chunk.buffer, frames, ether_type, rows)
    return frames.where((ether_type == _IPV4) | (ether_type == _IPV6), "not IP", left_out)


def _records(chunk: Chunk, left_out: Counter[str]) -> Frames:
    offsets, word = np.fromiter(chunk.offsets, np.int64, len(chunk.offsets)), f"{chunk.order}u4"
    names = ["type", "block", "interface"] * chunk.pcapng + ["high", "low", "size", "wire"]
    shape = layout(4 * len(names), **{name: (word, 4 * i) for i, name in enumerate(names)})
    head = gather(chunk.buffer, offsets, shape)
    high, low, size = (head[name].astype(np.int64) for name in ("high", "low", "size"))
    time_ns, link_type = np.zeros_like(offsets), np.zeros(len(offsets), np.uint16)
    sound = size + 32 <= head["block"] if chunk.pcapng else np.ones(len(offsets), bool)
    numbers = head["interface"] if chunk.pcapng else np.zeros(1, int)
    sound &= numbers < len(chunk.interfaces)
    for number, (kind, units_per_s, offset_s) in enumerate(chunk.interfaces):
        rows = numbers == number if len(chunk.interfaces) > 1 else slice(None)
        seconds, units = high[rows], low[rows]
        if chunk.pcapng:
            seconds, units = np.divmod(seconds << 32 | units, units_per_s)
        if 10**9 % units_per_s:
            part_ns = (units * (1e9 / units_per_s)).astype(np.int64)
        else:
            part_ns = units * (10**9 // units_per_s)
        time_ns[rows], link_type[rows] = (seconds + offset_s) * 10**9 + part_ns, kind
    start = offsets + shape.itemsize
    wire_length, vlan = head["wire"].astype(np.uint32), np.zeros_like(link_type)
    frames = Frames(time_ns, wire_length, link_type, start, start + size, start.copy(), vlan)
    return frames.where(sound & (time_ns >= 0), "malformed record", left_out)


def _skip_tags(buffer: bytearray, frames: Frames, ether_type: Array, rows: Array) -> None:
    """Moves `ip_start` past VLAN tags, MPLS labels and PPPoE, and corrects `ether_type`."""
    for _ in range(_MOST_TAGS):
        rows = rows[among(ether_type[rows], (*_VLANS, _MPLS, _PPPOE))]
        if not len(rows):
            return
        outer = ether_type[rows]
        words = gather(buffer, frames.ip_start[rows], "V8").view(">u2").reshape(-1, 4)
        vlan, mpls = among(outer, _VLANS), outer == _MPLS
        frames.vlan[rows[vlan]] = words[vlan, 0] & 0xFFF
        frames.ip_start[rows] += np.where(vlan | mpls, 4, 8)
        carries_ip = np.where(mpls, words[:, 1] & 0x100 > 0, among(words[:, 3], _PPP_IP))
        ether_type[rows] = np.where(vlan, words[:, 1], np.where(carries_ip, _IPV4, outer * mpls))
