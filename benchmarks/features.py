"""`netgent features` against NFStream: speed, memory and agreement. It needs 3 GB of TMPDIR.

Arguments choose parts: `speed`, `memory`, `agreement`.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import polars as pl
from nfstream import NFStreamer

from benchmarks._traffic import Kind, write_capture
from netgent.features.columns import FLOW_STATISTICS, FLOW_TIMES

NETGENT = Path(sys.executable).with_name("netgent")
SHARED = Path(__file__).parents[2] / "shared/captures"
PAIRS = 5
CASES: tuple[tuple[int, int, int, Kind], ...] = (
    (3000, 380, 1000, "TLS"),
    (44_000, 25, 1000, "TLS"),
    (44_000, 25, 44_000, "TLS"),
    (44_000, 25, 44_000, "split TLS"),
    (44_000, 25, 44_000, "QUIC"),
    (100, 100, 100, "TLS"),
)
"""Flows, packets in each, server names, and the kind of handshake."""
MEMORY_CASES: tuple[tuple[int, int, Kind], ...] = (
    (25_000, 400, "TLS"),
    (400_000, 25, "TLS"),
    (400_000, 25, "QUIC"),
    (1, 10_000_000, "TLS"),
)


def features(capture: Path, out: Path, *options: str) -> list[str | Path]:
    return [NETGENT, "features", capture, "--out", out, *options]


def seconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def speed(capture: Path, out: Path) -> None:
    print(f"Whole processes, median of {PAIRS} pairs. Every flow has a handshake.")
    for flows, each, names, kind in CASES:
        write_capture(capture, flows, each, names=names, kind=kind)
        targets = (3, 2) if flows * each > 1_000_000 else (1, 1)
        modes = {"statistics": ["--no-handshakes"], "dissection": []}
        for (mode, options), target in zip(modes.items(), targets, strict=True):
            ours = features(capture, out, *options)
            theirs = [sys.executable, "-m", "benchmarks._nfstream", capture, mode]
            seconds(ours)
            pairs = [(seconds(ours), seconds(theirs)) for _ in range(PAIRS)]
            table = pl.read_parquet(out)
            assert table["bidirectional_packets"].to_list() == [each] * flows
            unnamed = table["requested_server_name"].null_count()
            assert unnamed == flows * bool(options)
            mine, peer = map(statistics.median, zip(*pairs, strict=True))
            ratio = statistics.median(b / a for a, b in pairs)
            print(
                f"{flows * each:>9,} packets, {flows:>6,} {kind:<9} flows, {names:>6,} names, "
                f"{mode:<10}: {mine:.2f} s, "
                f"NFStream {peer:.2f} s, {ratio:.2f} times as fast (target {target})"
            )


def tree_mb(pid: int) -> float:
    """The proportional set size of a process and all below it."""
    total = 0.0
    with suppress(OSError, IndexError):
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        total = int(rollup.split("Pss:")[1].split()[0]) * 1024 / 1e6
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(tree_mb(int(child)) for child in children.read_text().split())
    return total


def memory(capture: Path, out: Path) -> None:
    print("Peak memory of all processes together, tshark too, sampled every 20 ms (target 600 MB).")
    for flows, each, kind in MEMORY_CASES:
        write_capture(capture, flows, each, cut=True, kind=kind)
        peak, start = 0.0, time.perf_counter()
        with subprocess.Popen(features(capture, out), stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, tree_mb(process.pid))
                time.sleep(0.02)
        took_s = time.perf_counter() - start
        assert process.returncode == 0
        assert pl.read_parquet(out)["bidirectional_packets"].to_list() == [each] * flows
        print(
            f"{flows * each:,} packets, {flows:>7,} {kind:<4} flows: {peak:.0f} MB, {took_s:.0f} s"
        )


def agreement(capture: Path, out: Path) -> None:
    print("Flows whose times and statistics all equal NFStream's, or else why not.")
    write_capture(capture, 500, 60)
    for path in (capture, *sorted(SHARED.glob("*.pcap*"))):
        seconds(features(path, out, "--no-handshakes"))
        theirs = defaultdict(list)
        for flow in NFStreamer(str(path), statistical_analysis=True, n_dissections=0):
            ends = frozenset({(flow.src_ip, flow.src_port), (flow.dst_ip, flow.dst_port)})
            theirs[ends, flow.protocol, flow.bidirectional_first_seen_ms].append(flow)
        verdicts = Counter[str]()
        for row in pl.read_parquet(out).iter_rows(named=True):
            ends = frozenset({(row["src_ip"], row["src_port"]), (row["dst_ip"], row["dst_port"])})
            twins = theirs[ends, row["protocol"], row["bidirectional_first_seen_ms"]]
            verdicts[_verdict(row, twins[0]) if twins else "not in NFStream"] += 1
        print(f"{path.name:<45}{dict(verdicts)}")


def _verdict(row: dict, flow: object) -> str:
    turned = (row["src_ip"], row["src_port"]) != (flow.src_ip, flow.src_port)
    other_way = {"src2dst": "dst2src", "dst2src": "src2dst"} if turned else {}
    if row["bidirectional_packets"] != flow.bidirectional_packets:
        return "other packets"
    for name in (*FLOW_TIMES, *FLOW_STATISTICS):
        way, _, measure = name.partition("_")
        if abs(row[name] - getattr(flow, f"{other_way.get(way, way)}_{measure}")) > 1e-6:
            return f"{name} differs"
    return "equal but for the initiator" if turned else "equal"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, speed, memory)}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder, "generated.pcap"), Path(folder, "flows.parquet"))
