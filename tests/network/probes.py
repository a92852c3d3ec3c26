"""Measures a link from its two ends, with no help from the emulator."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

# Sends `count` datagrams `gap_s` apart, and prints the round trip of each that comes back.
_PINGER = """
import json, select, socket, struct, sys, time
port, count, gap_s, patience_s = map(json.loads, sys.argv[1:])
line = socket.socket(type=socket.SOCK_DGRAM)
line.connect(("127.0.0.1", port))
trips, start = [], time.monotonic()
for number in range(1, count + 1):
    line.send(struct.pack("d", time.monotonic()))
    until = start + number * gap_s + patience_s * (number == count)
    while select.select([line], [], [], max(until - time.monotonic(), 0))[0]:
        (sent,) = struct.unpack("d", line.recv(8))
        trips.append((time.monotonic() - sent) * 1e3)
print(json.dumps(trips))
"""


@contextmanager
def _echo():
    def answer():
        while not done.is_set():
            with suppress(TimeoutError):
                server.sendto(*server.recvfrom(64))

    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(0.05)
        done = threading.Event()
        (thread := threading.Thread(target=answer)).start()
        try:
            yield server.getsockname()[1]
        finally:
            done.set()
            thread.join()


def round_trips_ms(network, count, gap_s, patience_s=0.3):
    with _echo() as port:
        arguments = map(str, (port, count, gap_s, patience_s))
        pinger = [*network.enter, sys.executable, "-Sc", _PINGER, *arguments]
        return json.loads(subprocess.check_output(pinger))


def rate_bps(packets):
    """Of the middle three fifths of (time in ns, wire length) pairs."""
    middle = packets[len(packets) // 5 : -len(packets) // 5]
    return sum(size for _, size in middle[1:]) * 8e9 / (middle[-1][0] - middle[0][0])
