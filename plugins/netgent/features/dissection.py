"""Has Wireshark dissect chosen packets of each flow, in batches that bound its memory."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from netgent.errors import InputError, NetgentError
from netgent.features.flows import Flows
from netgent.pcap.arrays import Array
from netgent.pcap.reader import CaptureFile
from netgent.pcap.writer import RAW_IP, pcapng_header, pcapng_packet

WORKERS = 2
_MOST_BATCH_PACKETS, _LEAST_BATCH_PACKETS = 12_000, 3_000
_TIMEOUT_S = 600
_FIELD_NAME = re.compile(r"\w[\w.-]*")

Fields = dict[str, list[str]]
"""The values that a packet has for each field. tshark writes `_` for the `.` in a name."""


class Picks(NamedTuple):
    """Packets to dissect. `flow` is the position in the file of the flow's first packet."""

    flow: Array
    position: Array
    captured: Array
    size: Array
    link_bytes: Array
    link_type: Array
    time_ns: Array


def picks_at(flows: Flows, rows: Array) -> Picks:
    flow = flows.position[np.searchsorted(flows.starts, rows, "right") - 1]
    return Picks(flow, *(flows.group.column(name, rows) for name in Picks._fields[1:]))


class _Line(msgspec.Struct):
    layers: Fields = {}


def check_fields(fields: Sequence[str]) -> None:
    """Refuses a name that Wireshark does not know, before a long read begins."""
    unknown = [field for field in fields if not _FIELD_NAME.fullmatch(field)]
    if fields and not unknown:
        done = subprocess.run(
            [_tshark(), "-r", "-", "-T", "fields", *(f"-e{field}" for field in fields)],
            input=pcapng_header(RAW_IP),
            capture_output=True,
            timeout=_TIMEOUT_S,
        )
        said = done.stderr.decode(errors="replace").split()
        unknown = [field for field in fields if done.returncode and field in said]
    if unknown:
        raise InputError(
            f'Wireshark has no field "{unknown[0]}". `tshark -G fields` lists their names.'
        )


class Dissection:
    """Starts at once, and runs while the caller does other work."""

    def __init__(
        self,
        capture: CaptureFile,
        parts: Sequence[Picks],
        options: Sequence[str],
        pool: Executor,
        folder: Path,
        *,
        readdress: bool,
    ) -> None:
        """`readdress` gives each flow addresses of its own, so that none passes for an earlier."""
        self._batches: list[tuple[Array, Future[Path]]] = []
        if not (count := sum(len(part.flow) for part in parts)):
            return
        _tshark()
        picks = Picks(*map(np.concatenate, zip(*parts, strict=True)))
        picks = Picks(*np.array(picks)[:, np.argsort(picks.position)])
        _, number = np.unique(picks.flow, return_inverse=True)
        rounds = -(-count // (WORKERS * _MOST_BATCH_PACKETS))
        batches = 1 if count < _LEAST_BATCH_PACKETS else WORKERS * rounds
        batch = number * batches // (number.max() + 1)
        folder.mkdir()
        for index, path in _write_batches(capture, picks, batch, folder, readdress=readdress):
            job = pool.submit(_dissect, path, options)
            self._batches.append((picks.flow[batch == index], job))

    def batches(self) -> Iterator[Iterator[tuple[int, Fields]]]:
        """Each packet's flow and fields. A flow's packets are in one batch, in order."""
        for flows, job in self._batches:
            # A name in a packet can be any bytes.
            text = job.result().read_text(errors="replace")
            lines = msgspec.json.Decoder(_Line).decode_lines(text)
            if len(lines) != len(flows):
                raise NetgentError(
                    f"tshark stopped after {len(lines):,} of {len(flows):,} packets. It must be "
                    "version 3.6 or later; --no-handshakes does without it."
                )
            yield zip(flows.tolist(), (line.layers for line in lines), strict=True)


def _write_batches(
    capture: CaptureFile, picks: Picks, batch: Array, folder: Path, *, readdress: bool
) -> Iterator[tuple[int, Path]]:
    """Yields each file once it is whole. The capture is read once, from start to end."""
    link_types = [RAW_IP] if readdress else np.unique(picks.link_type).tolist()
    frames = capture.spans(picks.position.tolist(), picks.captured.tolist())
    left, files = np.bincount(batch).tolist(), {}
    with ExitStack() as stack:
        for frame, index, flow, _, _, size, link_bytes, link_type, time_ns in zip(
            frames, batch.tolist(), *(column.tolist() for column in picks), strict=True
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


def _dissect(path: Path, options: Sequence[str]) -> Path:
    with (output := path.with_suffix(".json")).open("wb") as file:
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.dissector", path, *options],
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
            # The user's own Wireshark preferences would change the result.
            env={**os.environ, "WIRESHARK_CONFIG_DIR": str(path.parent)},
            timeout=_TIMEOUT_S,
        )
    if done.returncode:
        raise NetgentError(f"tshark failed: {done.stderr.strip()}")
    path.unlink()
    return output


def _tshark() -> str:
    if (path := shutil.which("tshark")) is None:
        raise InputError("Server names need tshark: sudo apt-get install tshark")
    return path
