"""Captures every packet on a run's link."""

import os
import socket
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from netgent.errors import NetgentError
from netgent.network import kernel
from netgent.network.isolation import Network
from netgent.network.link import CaptureSummary, Payloads
from netgent.network.recorder import BLOCK_BYTES, BLOCK_TIMEOUT_MS, BLOCKS, SOL_PACKET
from netgent.pcap.writer import ETHERNET, RAW_IP

_PACKET_RX_RING, _PACKET_VERSION, _TPACKET_V3 = 5, 10, 2
_ALL_PROTOCOLS, _ARPHRD_ETHER = 3, 1


@dataclass
class Capture:
    path: Path
    summary: CaptureSummary | None = None
    """Set once the capture has ended, unless its recorder was killed."""


@contextmanager
def packet_capture(
    network: Network, path: Path, *, payloads: Payloads = "encrypted"
) -> Iterator[Capture]:
    """Writes a pcapng file. A network can be captured once."""
    link_type = _listen(network.wire, network.device)
    started_s = time.time()
    longest_rtt_ms = max((s.rtt_ms + 3 * s.jitter_ms for s in network.link.asked.steps), default=0)
    quiet_s = (2 * BLOCK_TIMEOUT_MS + longest_rtt_ms) / 1e3
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        descriptors = [network.wire.fileno(), file.fileno()]
        recorder = subprocess.Popen(
            kernel.helper_command("recorder")
            + [str(argument) for argument in (*descriptors, link_type, payloads, quiet_s)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=descriptors,
            env=kernel.tool_environment(),
            start_new_session=True,
        )
    # The recorder now holds the only copy, so the slow release of the ring falls to it.
    network.wire.close()
    assert recorder.stdin and recorder.stdout
    capture = Capture(path)
    try:
        yield capture
    finally:
        recorder.stdin.close()
        said = recorder.stdout.readline()
        kernel.reap_later(recorder)
    if said.startswith(b"{"):
        summary = msgspec.json.decode(said) | {"started_s": started_s}
        capture.summary = msgspec.convert(summary, CaptureSummary)
    elif said:
        raise NetgentError(f"The capture to {path} failed: {said.decode().strip()}")


def _listen(wire: socket.socket, device: str) -> int:
    """Has the kernel fill a ring from now on, so nothing is missed while the recorder starts."""
    frame_bytes = 2048
    frames = BLOCKS * BLOCK_BYTES // frame_bytes
    ring = struct.pack("7I", BLOCK_BYTES, BLOCKS, frame_bytes, frames, BLOCK_TIMEOUT_MS, 0, 0)
    wire.setsockopt(SOL_PACKET, _PACKET_VERSION, _TPACKET_V3)
    wire.setsockopt(SOL_PACKET, _PACKET_RX_RING, ring)
    wire.bind((device, _ALL_PROTOCOLS))
    return ETHERNET if wire.getsockname()[3] == _ARPHRD_ETHER else RAW_IP
