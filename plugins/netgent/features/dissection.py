"""Has Wireshark dissect chosen packets of each flow, in batches that bound its memory."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from netgent.features.answers import is_verbatim
from netgent.features.flows import FIRST_USER_PORT, Flows
from netgent.features.segments import heads, places
from netgent.features.wireshark import WORKERS, Wireshark
from netgent.pcap.arrays import Array
from netgent.pcap.packets import UDP
from netgent.pcap.reader import CaptureFile
from netgent.pcap.writer import FRAME_AT, RAW_IP, pcapng_header, pcapng_packet

# What tshark keeps of each packet until it ends. For a datagram that includes QUIC's ciphers.
_SEGMENT_KB, _DATAGRAM_KB = 3, 6
_LEAST_BATCH_KB, _MOST_BATCH_KB = 9_000, 100_000
_CROWD_PACKETS = 250_000  # From here on our own tables need half of the batches' memory.
_HELD_PACKETS = 1_000
_UNCLAIMED_PORT = 65_000
_CLIENT_DATAGRAMS, _SERVER_DATAGRAMS = 8, 4


class Picks(NamedTuple):
    """Packets to dissect. `flow` is the position in the file of the flow's first packet."""

    flow: Array
    tcp: Array
    position: Array
    captured: Array
    size: Array
    link_bytes: Array
    link_type: Array
    time_ns: Array


def picks_at(flows: Flows, rows: Array) -> Picks:
    flow = np.searchsorted(flows.starts, rows, "right") - 1
    columns = (flows.group.column(name, rows) for name in Picks._fields[2:])
    return Picks(flows.position[flow], flows.tcp[flow], *columns)


def drained(parts: list[Picks]) -> Picks | None:
    """All the picks in the file's order, if any. The list is emptied, so none is held twice."""
    pieces = dict(zip(Picks._fields, zip(*parts, strict=True), strict=False))
    parts.clear()
    if not any(map(len, pieces.get("position", ()))):
        return None
    order = np.argsort(np.concatenate(pieces["position"]))
    return Picks(*(np.concatenate(pieces.pop(name))[order] for name in Picks._fields))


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
        picks: Picks | None,
        wireshark: Wireshark,
        pool: Executor,
        folder: Path,
        *,
        hellos: bool,
    ) -> None:
        """For `hellos`, each flow gets addresses of its own, so that none passes for an earlier."""
        self._batches: list[tuple[Array, Future[Path]]] = []
        if picks is None:
            return
        batch = batch_numbers(picks.flow, picks.tcp)
        folder.mkdir()
        for index, path in _write_batches(capture, picks, batch, folder, readdress=hellos):
            job = pool.submit(_answer, wireshark, path)
            self._batches.append((picks.flow[batch == index], job))

    def batches(self) -> Iterator[tuple[Array, bytes]]:
        """Each packet's flow, and what tshark printed. A flow is in one batch, in order."""
        for flows, job in self._batches:
            yield flows, job.result().read_bytes()


def batch_numbers(flow: Array, tcp: Array) -> Array:
    """Each packet's batch. They hold whole flows, and take about the same of tshark's memory."""
    _, number = np.unique(flow, return_inverse=True)
    so_far_kb = np.bincount(number, np.where(tcp, _SEGMENT_KB, _DATAGRAM_KB)).cumsum()
    total_kb = int(so_far_kb[-1])
    most_kb = _MOST_BATCH_KB // (2 if len(flow) > _CROWD_PACKETS else 1)
    batches = 1 if total_kb < _LEAST_BATCH_KB else WORKERS * -(-total_kb // (WORKERS * most_kb))
    batch: Array = ((so_far_kb - 1) * batches // total_kb).astype(np.int32)[number]
    return batch


def _answer(wireshark: Wireshark, batch: Path) -> Path:
    printed = wireshark.dissect(batch)
    if wireshark.query.brief and not is_verbatim(printed.read_bytes()):
        with closing(wireshark.in_detail()) as detailed:
            printed = detailed.dissect(batch)
    return printed.replace(batch)


def _write_batches(
    capture: CaptureFile, picks: Picks, batch: Array, folder: Path, *, readdress: bool
) -> Iterator[tuple[int, Path]]:
    """Yields each file once it is whole. The capture is read once, from start to end."""
    if readdress:
        picks = _without_links(picks)
    link_types, interfaces = np.unique(picks.link_type, return_inverse=True)
    frames = capture.spans(picks.position.data, picks.captured.data)
    blocks = map(pcapng_packet, picks.time_ns.data, frames, picks.size.data, interfaces.data)
    left = np.bincount(batch)
    for start in range(0, len(batch), _HELD_PACKETS):
        held, here = list(islice(blocks, _HELD_PACKETS)), batch[start : start + _HELD_PACKETS]
        for index in np.flatnonzero(np.bincount(here)).tolist():
            rows = np.flatnonzero(here == index)
            mine = [held[row] for row in rows.tolist()]
            data = _readdressed(mine, picks.flow[start + rows]) if readdress else b"".join(mine)
            with (path := folder / str(index)).open("ab") as file:
                if not file.tell():
                    file.write(pcapng_header(*link_types.tolist()))
                file.write(data)
            left[index] -= len(rows)
            if not left[index]:
                yield index, path


def _without_links(picks: Picks) -> Picks:
    return picks._replace(
        position=picks.position + picks.link_bytes,
        captured=picks.captured - picks.link_bytes,
        size=picks.size - np.minimum(picks.link_bytes, picks.size),
        link_type=np.full_like(picks.link_type, RAW_IP),
    )


def _readdressed(blocks: list[bytes], flows: Array) -> bytearray:
    """Joins blocks of IP packets, with each one's flow mixed into the ends of both addresses."""
    joined, sizes = bytearray().join(blocks), np.fromiter(map(len, blocks), np.int64)
    octets, ip_start = np.frombuffer(joined, np.uint8), np.cumsum(sizes) - sizes + FRAME_AT
    ipv4, marks = octets[ip_start] >> 4 == 4, flows.astype(">u4").view(np.uint8).reshape(-1, 4)
    for at in (np.where(ipv4, 12, 20), np.where(ipv4, 16, 36)):
        octets[(ip_start + at)[:, None] + np.arange(4)] ^= marks
    _free_client_ports(octets, ip_start, ipv4)
    return joined


def _free_client_ports(octets: Array, ip_start: Array, ipv4: Array) -> None:
    """Wireshark takes a datagram for another protocol's if the client drew a port of that one."""
    udp = octets[ip_start + np.where(ipv4, 9, 6)] == UDP
    header = ip_start + np.where(ipv4, (octets[ip_start] & 15) * 4, 40)
    at = header[udp, None] + np.arange(4)
    ports = octets[at].view(">u2")
    ports[ports >= FIRST_USER_PORT] = _UNCLAIMED_PORT
    octets[at] = ports.view(np.uint8)
