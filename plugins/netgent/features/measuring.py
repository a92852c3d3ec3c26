"""Measures the flows and windows of one capture, a group of conversations at a time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from msgspec import Struct

from netgent.features import sequences
from netgent.features.conversations import Conversations
from netgent.features.dissection import Dissection, drained, handshake_rows, picks_at
from netgent.features.flows import Flows
from netgent.features.options import Options, Reading
from netgent.features.segments import ranges
from netgent.features.spill import BUCKETS, Spill, bucket_edges, bucket_ranges
from netgent.features.statistics import flow_statistics
from netgent.features.windows import Windows
from netgent.features.wireshark import Wireshark
from netgent.pcap.arrays import Array
from netgent.pcap.reader import CaptureFile

_PIECE_FLOWS = 16_000
_HUGE_PACKETS = 3_000_000


class Workbench(NamedTuple):
    folder: Path
    scratch: IO[bytes]
    pool: ThreadPoolExecutor
    for_hellos: Wireshark
    for_fields: Wireshark


class Extraction(Struct, frozen=True):
    options: Options
    reading: Reading
    rows: Spill
    handshakes: Dissection
    fields: Dissection
    windows: Windows | None

    def pieces(self) -> Iterator[dict[str, Array]]:
        """The flows' columns, some thousands of rows at a time, in the order of the file."""
        for buckets in bucket_ranges(self.rows.sizes, _PIECE_FLOWS):
            order = np.argsort(self.rows.read("position", buckets))
            yield {name: self.rows.read(name, buckets)[order] for name in self.rows.kinds}


def measure(capture: CaptureFile, options: Options, bench: Workbench) -> Extraction:
    folder, scratch, pool, for_hellos, for_fields = bench
    found = Conversations(capture, scratch, hellos=options.handshakes or bool(options.fields))
    if found.packets > _HUGE_PACKETS:
        for_hellos.close()  # Their memory is now worth more than their head start.
    rows, hellos, openings = Spill(scratch), [], []
    windows = None
    if options.window_ms:
        windows = Windows(found.first_ns, found.last_ns, options.window_ms)
    for group in found.groups(options.group_packets):
        flows = Flows(group)
        order = np.argsort(flows.position)
        edges = bucket_edges(flows.position[order] * BUCKETS // found.end_position)
        rows.add(edges, {name: values[order] for name, values in _columns(flows).items()})
        if options.handshakes:
            hellos.append(picks_at(flows, handshake_rows(flows)))
        if options.fields:
            counts = np.minimum(flows.counts, sequences.LENGTH)
            if options.fields_port:
                counts *= (flows.identity("ports") == options.fields_port).any(axis=1)
            openings.append(picks_at(flows, ranges(flows.starts, counts)))
        if windows:
            windows.add(flows, _inbound(flows, options.local_addresses))
    reading = Reading(
        found.packets, found.bytes, int(rows.sizes.sum()), found.left_out, capture.damage
    )
    return Extraction(
        options,
        reading,
        rows,
        Dissection(capture, drained(hellos), for_hellos, pool, folder / "hellos", hellos=True),
        Dissection(capture, drained(openings), for_fields, pool, folder / "fields", hellos=False),
        windows,
    )


def _columns(flows: Flows) -> dict[str, Array]:
    return {
        "position": flows.position,
        **{name: flows.ends(name) for name in ("addresses", "macs", "ports")},
        **{name: flows.identity(name) for name in ("protocol", "ip_version", "vlan_id")},
        **flow_statistics(flows),
        **sequences.packet_sequences(flows),
    }


def _inbound(flows: Flows, local_addresses: tuple[str, ...]) -> Array:
    local = np.zeros((len(flows), 2), bool)
    for address in local_addresses:
        halves = np.array(divmod(int(ip_address(address)), 2**64), np.uint64)
        local |= (flows.ends("addresses") == halves).all(axis=2)
    return local[:, 1] & ~local[:, 0]
