"""Has Wireshark dissect chosen packets of each flow, in batches that bound its memory."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from netgent.features.flows import Flows
from netgent.features.segments import heads, places
from netgent.features.twins import first_twins
from netgent.features.wireshark import WORKERS, Fields, Wireshark, read_fields
from netgent.pcap.arrays import Array
from netgent.pcap.reader import CaptureFile
from netgent.pcap.writer import RAW_IP, pcapng_header, pcapng_packet

_MOST_BATCH_PACKETS, _LEAST_BATCH_PACKETS = 15_000, 3_000
_CLIENT_DATAGRAMS, _SERVER_DATAGRAMS = 8, 4
_WORTH_COMPARING = 5_000


class Picks(NamedTuple):
    """Packets to dissect. `flow` is the position in the file of the flow's first packet."""

    flow: Array
    position: Array
    captured: Array
    size: Array
    link_bytes: Array
    link_type: Array
    time_ns: Array


class Twins(NamedTuple):
    """Packets that were not dissected, because the one at `same_as` has the same hello."""

    flow: Array
    position: Array
    same_as: Array


def picks_at(flows: Flows, rows: Array) -> Picks:
    flow = flows.position[np.searchsorted(flows.starts, rows, "right") - 1]
    return Picks(flow, *(flows.group.column(name, rows) for name in Picks._fields[1:]))


def handshake_rows(flows: Flows) -> Array:
    rows, flow = flows.head
    spans, sequence = flows.group.column("hello", rows), flows.group.column("sequence", rows)
    reply, tcp = flows.reply[rows], flows.tcp[flow]
    picked = []
    for way, most in ((~reply, _CLIENT_DATAGRAMS), (reply, _SERVER_DATAGRAMS)):
        hellos = np.flatnonzero(way & (spans > 0))
        datagrams, segments = hellos[~tcp[hellos]], hellos[tcp[hellos]]
        picked.append(rows[datagrams[places(flow[datagrams]) < most]])
        first = segments[heads(flow[segments])]
        start, span = np.zeros((2, len(flows)), np.uint32)
        start[flow[first]], span[flow[first]] = sequence[first], spans[first]
        picked.append(rows[way & (sequence - start[flow] < span[flow])])
    return np.concatenate(picked)


class Dissection:
    """Starts at once, and runs while the caller does other work."""

    def __init__(
        self,
        capture: CaptureFile,
        parts: Sequence[Picks],
        wireshark: Wireshark,
        pool: Executor,
        folder: Path,
        *,
        hellos: bool,
    ) -> None:
        """For `hellos`, each flow gets addresses of its own, so that none passes for an earlier."""
        self._batches: list[tuple[Array, Array, Future[Path]]] = []
        self.twins = Twins(*np.zeros((3, 0), np.int64))
        if not (count := sum(len(part.flow) for part in parts)):
            return
        picks = Picks(*map(np.concatenate, zip(*parts, strict=True)))
        order = np.argsort(picks.position)
        picks = Picks(*(column[order] for column in picks))
        if hellos and count >= _WORTH_COMPARING:
            picks = self._without_twins(capture, picks)
            count = len(picks.flow)
        _, number = np.unique(picks.flow, return_inverse=True)
        rounds = -(-count // (WORKERS * _MOST_BATCH_PACKETS))
        batches = 1 if count < _LEAST_BATCH_PACKETS else WORKERS * rounds
        batch = number * batches // (number.max() + 1)
        folder.mkdir()
        for index, path in _write_batches(capture, picks, batch, folder, readdress=hellos):
            job = pool.submit(wireshark.dissect, path)
            self._batches.append((picks.flow[batch == index], picks.position[batch == index], job))

    def _without_twins(self, capture: CaptureFile, picks: Picks) -> Picks:
        starts, sizes = picks.position + picks.link_bytes, picks.captured - picks.link_bytes
        first = first_twins(capture.spans(starts.data, sizes.data))
        own = first == np.arange(len(first))
        self.twins = Twins(picks.flow[~own], picks.position[~own], picks.position[first[~own]])
        return Picks(*(column[own] for column in picks))

    def batches(self) -> Iterator[tuple[Array, Array, list[Fields]]]:
        """The packets' flows, positions and fields. A flow's packets are in one batch, in order."""
        for flows, positions, job in self._batches:
            yield flows, positions, read_fields(job.result(), len(flows))


def _write_batches(
    capture: CaptureFile, picks: Picks, batch: Array, folder: Path, *, readdress: bool
) -> Iterator[tuple[int, Path]]:
    """Yields each file once it is whole. The capture is read once, from start to end."""
    link_types = [RAW_IP] if readdress else np.unique(picks.link_type).tolist()
    frames = capture.spans(picks.position.data, picks.captured.data)
    left, files = np.bincount(batch).tolist(), {}
    with ExitStack() as stack:
        for frame, index, flow, _, _, size, link_bytes, link_type, time_ns in zip(
            frames, batch.data, *(column.data for column in picks), strict=True
        ):
            if index not in files:
                files[index] = stack.enter_context((folder / str(index)).open("wb"))
                files[index].write(pcapng_header(*link_types))
            if readdress:
                packet = _readdressed(frame[link_bytes:], flow)
                block = pcapng_packet(time_ns, packet, size - min(link_bytes, size))
            else:
                block = pcapng_packet(time_ns, frame, size, link_types.index(link_type))
            files[index].write(block)
            left[index] -= 1
            if not left[index]:
                files.pop(index).close()
                yield index, folder / str(index)


def _readdressed(packet: bytes, flow: int) -> bytes:
    start, size = (12, 4) if packet[0] >> 4 == 4 else (8, 16)
    end, mark = start + 2 * size, flow & 0xFFFFFFFF
    addresses = int.from_bytes(packet[start:end]) ^ (mark << 8 * size | mark)
    return packet[:start] + addresses.to_bytes(2 * size) + packet[end:]
