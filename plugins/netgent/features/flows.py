"""Cuts conversations into flows, and decides which end began each."""

from functools import cached_property

import numpy as np

from netgent.features.conversations import Group
from netgent.features.segments import gaps, ranges
from netgent.pcap.arrays import Array
from netgent.pcap.packets import FLAGS, TCP

IDLE_MS = 120_000
_SYN, _ACK, _CLOSING = FLAGS["syn"], FLAGS["ack"], FLAGS["fin"] | FLAGS["rst"]
FIRST_USER_PORT = 1024
_HEAD_PACKETS = 1000


class Flows:
    """The flows of one group. `time_ms`, `flags` and `reply` have a row for each packet."""

    def __init__(self, group: Group) -> None:
        self.group = group
        self.time_ms: Array = group.column("time_ns")
        self.time_ms //= 10**6
        self.flags, side = group.column("flags"), group.column("side")
        begins = gaps(self.time_ms, group.starts) >= IDLE_MS
        begins[group.starts] = True
        begins[_reopenings(group, self.flags, side)] = True
        self.starts = np.flatnonzero(begins)
        self.counts = np.diff(self.starts, append=len(begins))
        self._conversation = np.searchsorted(group.starts, self.starts, "right") - 1
        self.position = group.column("position", self.starts)
        """Where each flow's first packet is in the file, which names the flow."""
        first_side = side[group.starts][self._conversation]
        initiator = self._initiators(side, first_side)
        self._swapped = initiator != first_side
        self.reply: Array = side != np.repeat(initiator, self.counts)

    def __len__(self) -> int:
        return len(self.starts)

    def identity(self, name: str) -> Array:
        values: Array = self.group.identity(name)[self._conversation]
        return values

    def ends(self, name: str) -> Array:
        """An identity that each end has, the initiator's first."""
        values = self.identity(name)
        values[self._swapped] = values[self._swapped, ::-1]
        return values

    @cached_property
    def tcp(self) -> Array:
        is_tcp: Array = self.identity("protocol") == TCP
        return is_tcp

    @cached_property
    def head(self) -> tuple[Array, Array]:
        """The rows of each flow's first packets with a payload, and the flow of each row."""
        rows = np.flatnonzero(self.group.column("payload"))
        first = np.searchsorted(rows, self.starts)
        counts = np.minimum(np.diff(first, append=len(rows)), _HEAD_PACKETS)
        return rows[ranges(first, counts)], np.repeat(np.arange(len(self)), counts)

    def _initiators(self, side: Array, first_side: Array) -> Array:
        sender, flags = side[self.starts], self.flags[self.starts]
        source, target = self.identity("ports").T
        low_source = np.where(sender == first_side, source, target) < FIRST_USER_PORT
        one_low = (source < FIRST_USER_PORT) != (target < FIRST_USER_PORT)
        # A capture that began too late for the SYN leaves only the ports to go by.
        initiators: Array = sender ^ np.where(flags & _SYN, flags & _ACK > 0, one_low & low_source)
        return initiators


def _reopenings(group: Group, flags: Array, side: Array) -> Array:
    """The SYNs that open another connection between the same ports."""
    syns = np.flatnonzero(flags & (_SYN | _ACK) == _SYN)
    if not len(syns):
        return syns
    sequence = group.column("sequence", syns)
    conversation = np.searchsorted(group.starts, syns, "right")
    closings = np.searchsorted(np.flatnonzero(flags & _CLOSING), syns)
    repeated = np.zeros(len(syns), bool)
    repeated[1:] = np.all(
        [value[1:] == value[:-1] for value in (sequence, conversation, closings, side[syns])],
        axis=0,
    )
    # Both ends may open at once, and a capture may hold the answer before the SYN.
    crossed = (flags[syns - 1] & _SYN > 0) & (side[syns - 1] != side[syns])
    opening: Array = syns[~repeated & ~crossed]
    return opening
