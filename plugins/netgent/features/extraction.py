"""From one capture file to its flows and windows."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import IO

import numpy as np
from msgspec import Struct

from netgent.errors import NetgentError
from netgent.features import handshakes, sequences
from netgent.features.conversations import GROUP_PACKETS, Conversations
from netgent.features.dissection import WORKERS, Dissection, picks_at
from netgent.features.flows import Flows
from netgent.features.segments import ranges
from netgent.features.spill import BUCKETS, Spill, bucket_edges, bucket_ranges
from netgent.features.statistics import flow_statistics
from netgent.features.windows import Windows
from netgent.pcap.arrays import Array
from netgent.pcap.reader import CaptureFile

_PIECE_FLOWS = 25_000


class Options(Struct, frozen=True, kw_only=True):
    handshakes: bool = True
    fields: tuple[str, ...] = ()
    """Further Wireshark fields, read from each flow's first packets."""
    fields_port: int | None = None
    """If set, only from the flows that have this port at one end."""
    window_ms: int | None = None
    local_addresses: tuple[str, ...] = ()
    """Packets to these go down, whoever began their flow."""
    group_packets: int = GROUP_PACKETS


class Reading(Struct, frozen=True):
    """What was found in a capture, and what was left out."""

    packets: int
    bytes: int
    flows: int
    left_out: dict[str, int]
    damage: str | None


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


@contextmanager
def extraction(path: Path, options: Options) -> Iterator[Extraction]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="netgent-")))
        pool = ThreadPoolExecutor(WORKERS)
        stack.callback(pool.shutdown, cancel_futures=True)
        try:
            scratch = stack.enter_context(tempfile.TemporaryFile(dir=folder))
            extracted = _extract(CaptureFile(path), options, scratch, pool, folder)
        except OSError as error:
            raise NetgentError(
                f"Cannot sort {path} in {folder.parent}: {error.strerror}. Point TMPDIR at a disk "
                "with room."
            ) from error
        yield extracted


def _extract(
    capture: CaptureFile,
    options: Options,
    scratch: IO[bytes],
    pool: ThreadPoolExecutor,
    folder: Path,
) -> Extraction:
    found = Conversations(capture, scratch, hellos=options.handshakes or bool(options.fields))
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
            hellos.append(picks_at(flows, handshakes.handshake_rows(flows)))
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
    asked = [f"-e{field}" for field in options.fields]
    return Extraction(
        options,
        reading,
        rows,
        Dissection(capture, hellos, handshakes.OPTIONS, pool, folder / "hellos", readdress=True),
        Dissection(capture, openings, asked, pool, folder / "fields", readdress=False),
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
