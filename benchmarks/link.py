"""Whether a link gives what was asked, measured from its ends and not by the emulator."""

import math
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from netgent.network.capture import packet_capture
from netgent.network.conditions import Condition, parse_condition
from netgent.network.isolation import isolated_network
from netgent.pcap.reader import CaptureFile
from tests.network.probes import rate_bps, round_trips_ms
from tests.network.servers import curl, web_server

SECONDS = 4
# A TCP segment of 1,448 bytes travels in a frame of 1,514.
FRAME_PER_PAYLOAD = 1514 / 1448
UPLOADER = "import socket, sys; socket.create_connection(('127.0.0.1', {})).sendall(bytes({}))"


def download_bps(condition: Condition, capture: Path) -> float:
    """From the capture, as a user of the trace would see it."""
    with (
        web_server() as port,
        isolated_network(condition, outside=False) as network,
        packet_capture(network, capture),
    ):
        curl(network, "-o/dev/null", f"127.0.0.1:{port}/{condition.down_bps * SECONDS / 8:.0f}")
    packets = CaptureFile(capture).packets()
    return rate_bps([(p.time_ns, p.wire_length) for p in packets if p.wire_length > 999])


def upload_bps(condition: Condition) -> float:
    """From what the server receives, since the capture is ahead of this bottleneck."""
    received = []

    def receive() -> None:
        with server.accept()[0] as connection:
            while data := connection.recv(1448):
                received.append((time.monotonic_ns(), len(data) * FRAME_PER_PAYLOAD))

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        isolated_network(condition, outside=False) as network,
    ):
        (receiver := threading.Thread(target=receive)).start()
        send = UPLOADER.format(server.getsockname()[1], round(condition.up_bps * SECONDS / 8))
        subprocess.run([*network.enter, sys.executable, "-Sc", send], check=True)
        receiver.join()
    return rate_bps(received)


def trips_ms(text: str, count: int, gap_s: float) -> list[float]:
    with isolated_network(parse_condition(text), outside=False) as network:
        return round_trips_ms(network, count, gap_s, patience_s=1)


def main(capture: Path) -> None:
    print("Rate of one TCP transfer with rtt=20ms (target: within 5%)")
    for mbit in (1, 8, 50, 100):
        condition = parse_condition(f"down={mbit}Mbit,up={mbit}Mbit,rtt=20ms")
        down, up = download_bps(condition, capture) / 1e6, upload_bps(condition) / 1e6
        print(f"  {mbit:>3} Mbit/s: down {down:.3f} ({down / mbit - 1:+.1%}), ", end="")
        print(f"up {up:.3f} ({up / mbit - 1:+.1%})")
    print("Mean round trip of 200 datagrams (target: within 2 ms or 5%)")
    for rtt_ms in (10, 40, 200, 600):
        print(f"  {rtt_ms:>3} ms: {statistics.mean(trips_ms(f'rtt={rtt_ms}ms', 200, 0.01)):.2f}")
    deviation = statistics.stdev(trips_ms("rtt=70ms,jitter=8ms", 1500, 0.01))
    print(f"Jitter of 1,500 datagrams\n    8 ms: {deviation:.2f}")
    print("Loss each way, from 20,000 round trips (target: within sampling error)")
    for loss in (0.005, 0.01, 0.05):
        got = 1 - math.sqrt(len(trips_ms(f"loss={loss:.1%}", 20_000, 0.0003)) / 20_000)
        error = 1.96 * math.sqrt(loss * (1 - loss) / 40_000)
        print(f"  {loss:.1%} ± {error:.2%}: {got:.2%}")
    for text in ("unshaped", "dsl"):
        took_ms = []
        for _ in range(9):
            start = time.perf_counter()
            with (
                isolated_network(parse_condition(text), outside=False) as network,
                packet_capture(network, capture),
            ):
                pass
            took_ms.append((time.perf_counter() - start) * 1e3)
        print(f"An empty {text} network with its capture: {statistics.median(took_ms):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "capture.pcapng"))
