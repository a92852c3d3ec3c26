"""The process that moves packets from the kernel's ring to a file, redacting them on the way.

Arguments: the packet socket, the file, the link type, the payloads to keep and the seconds of
quiet that end a capture. It stops when its standard input closes, and prints a summary.
"""

import json
import mmap
import os
import select
import socket
import struct
import sys
import time
from typing import BinaryIO

from netgent.network.redaction import Redactor
from netgent.pcap.writer import pcapng_header, pcapng_packet

SOL_PACKET = 263
BLOCK_BYTES, BLOCKS, BLOCK_TIMEOUT_MS = 1 << 17, 256, 8
_PACKET_STATISTICS = 6
_BLOCK = struct.Struct("=8xIII")  # status, packets, offset of the first
_PACKET = struct.Struct("=5I4xHH22xH")  # next, seconds, nanoseconds, two lengths, offsets, protocol
_IP_PROTOCOLS = (socket.htons(0x0800), socket.htons(0x86DD))
_TICK_S, _FROZEN_S, _LONGEST_DRAIN_S = 0.1, 0.1, 3.0


class Ring:
    def __init__(self, wire: socket.socket, file: BinaryIO, payloads: str) -> None:
        self._memory = mmap.mmap(wire.fileno(), BLOCK_BYTES * BLOCKS)
        self._file, self._block = file, 0
        self._redactor = None
        if payloads != "all":
            self._redactor = Redactor(keep_safe_payloads=payloads == "encrypted")
        self.seen = self.packets = self.bytes = self.cut = self.largest = 0
        self.first_ns, self.last_ns = 2**63, 0

    def drain(self) -> bool:
        """Writes out the blocks that the kernel has handed over, and says if there were any."""
        seen = self.seen
        for _ in range(BLOCKS):
            start = self._block * BLOCK_BYTES
            status, count, offset = _BLOCK.unpack_from(self._memory, start)
            if not status & 1:
                break
            self._write(start + offset, count)
            self._memory[start + 8 : start + 12] = bytes(4)
            self._block = (self._block + 1) % BLOCKS
            self.seen += count
        return self.seen > seen

    def _write(self, position: int, count: int) -> None:
        for _ in range(count):
            step, seconds, nanoseconds, size, length, link, network, protocol = _PACKET.unpack_from(
                self._memory, position
            )
            if protocol in _IP_PROTOCOLS:
                frame = self._memory[position + link : position + link + size]
                if self._redactor:
                    frame = self._redactor.redact(frame, network - link)
                time_ns = seconds * 10**9 + nanoseconds
                self._file.write(pcapng_packet(time_ns, frame, length))
                self.packets += 1
                self.bytes += length
                self.cut += len(frame) < length
                self.largest = max(self.largest, length)
                self.first_ns, self.last_ns = (
                    min(self.first_ns, time_ns),
                    max(self.last_ns, time_ns),
                )
            position += step


def _runnable_threads() -> int:
    with open("/proc/loadavg") as load:  # noqa: PTH123
        return int(load.read().split()[3].partition("/")[0]) - 1


def _record(wire: socket.socket, ring: Ring) -> dict[str, float]:
    """Records until told to stop, and watches how hard it is to get a core."""
    runnable: list[int] = []
    frozen_s, tick = 0.0, time.monotonic() + _TICK_S
    while 0 not in select.select([wire.fileno(), 0], [], [], max(tick - time.monotonic(), 0))[0]:
        if (late_s := time.monotonic() - tick) >= 0:
            frozen_s += late_s if late_s > _FROZEN_S else 0
            runnable.append(_runnable_threads())
            tick = time.monotonic() + _TICK_S
        ring.drain()
    per_core = sum(runnable) / max(len(runnable), 1) / (os.cpu_count() or 1)
    return {"runnable_per_core": round(per_core, 2), "frozen_s": round(frozen_s, 3)}


def _finish(wire: socket.socket, ring: Ring, quiet_s: float) -> int:
    """Waits for the last closes to be answered. Returns the number of packets missed."""
    deadline = time.monotonic() + quiet_s + _LONGEST_DRAIN_S
    ring.drain()
    while time.monotonic() < deadline and select.select([wire], [], [], quiet_s)[0]:
        ring.drain()
    offered, dropped, _ = struct.unpack("3I", wire.getsockopt(SOL_PACKET, _PACKET_STATISTICS, 12))
    while ring.seen < offered - dropped and select.select([wire], [], [], 1)[0] and ring.drain():
        pass
    return int(max(dropped, offered - ring.seen))


def main(wire_fd: str, file_fd: str, link_type: str, payloads: str, quiet_s: str) -> None:
    wire = socket.socket(fileno=int(wire_fd))
    with os.fdopen(int(file_fd), "wb", buffering=1 << 20) as file:
        file.write(pcapng_header(int(link_type)))
        ring = Ring(wire, file, payloads)
        load = _record(wire, ring)
        drops = _finish(wire, ring, float(quiet_s))
    summary = {
        "payloads": payloads,
        "packets": ring.packets,
        "bytes": ring.bytes,
        "cut_packets": ring.cut,
        "kernel_drops": drops,
        "largest_frame": ring.largest,
        "first_s": ring.first_ns / 1e9 if ring.packets else None,
        "last_s": ring.last_ns / 1e9 if ring.packets else None,
        "stopped_s": time.time(),
    }
    print(json.dumps(summary | load), flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        sys.exit(str(error))
