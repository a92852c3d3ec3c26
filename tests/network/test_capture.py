import os
import signal
import subprocess
import sys
from pathlib import Path

from netgent.lab.certificates import write_certificate
from netgent.network.capture import packet_capture
from netgent.network.conditions import Condition
from netgent.network.isolation import LocalSite, isolated_network
from tests.network.servers import curl, tshark, web_server

SECRET = "hunter2-0123"


def capture_of(tmp_path, payloads):
    write_certificate("safe.test", pem := tmp_path / "pem")
    with web_server() as plain, web_server(pem=pem) as safe:
        # Plain HTTP on the port of HTTPS, which must not pass for encrypted.
        sites = [LocalSite("plain.test", 443, plain), LocalSite("safe.test", 443, safe)]
        with (
            isolated_network(Condition(), sites=sites, outside=False) as network,
            packet_capture(network, tmp_path / "c.pcapng", payloads=payloads) as capture,
        ):
            assert curl(network, f"http://plain.test:443/50000?password={SECRET}")
            assert curl(network, "https://safe.test/50000")
            # A closed port sends the datagram back inside an ICMP error.
            send = f"import socket; socket.socket(type=2).sendto(b'{SECRET}', ('127.0.0.1', 53))"
            subprocess.run([*network.enter, sys.executable, "-Sc", send], check=True)
    return capture


def test_cleartext_is_cut_while_dns_handshakes_and_lengths_stay(tmp_path):
    capture = capture_of(tmp_path, "encrypted")
    stored = capture.path.read_bytes()
    assert SECRET.encode() not in stored
    assert b"xxxxxxxx" not in stored
    fields = ("frame.len", "dns.qry.name", "tls.handshake.extensions_server_name", "tcp.flags.fin")
    lengths, looked_up, servers, fins = zip(*tshark(capture.path, *fields), strict=True)
    assert {"plain.test", "safe.test"} <= set(looked_up)
    assert "safe.test" in servers
    assert sum(fin in ("1", "True") for fin in fins) >= 3
    summary = capture.summary
    assert (len(lengths), sum(map(int, lengths))) == (summary.packets, summary.bytes)
    assert summary.bytes > 100000
    assert (summary.kernel_drops, capture.path.stat().st_mode & 0o777) == (0, 0o600)


def test_all_payloads_can_be_kept(tmp_path):
    capture = capture_of(tmp_path, "all")
    assert SECRET.encode() in capture.path.read_bytes()
    assert capture.summary.cut_packets == 0


def test_headers_alone_can_be_kept(tmp_path):
    capture = capture_of(tmp_path, "headers")
    assert b"safe" not in capture.path.read_bytes()
    assert capture.summary.bytes > 100000


def test_an_idle_link_is_silent(tmp_path):
    with (
        isolated_network(Condition(), outside=False) as network,
        packet_capture(network, tmp_path / "c") as capture,
    ):
        subprocess.run([*network.enter, "sleep", "1.2"], check=True)
    assert capture.summary.packets == 0


def test_a_killed_recorder_leaves_no_summary(tmp_path):
    children = Path("/proc/thread-self/children")
    with isolated_network(Condition(), outside=False) as network:
        before = set(children.read_text().split())
        with packet_capture(network, tmp_path / "c") as capture:
            (recorder,) = set(children.read_text().split()) - before
            os.kill(int(recorder), signal.SIGKILL)
    assert capture.summary is None
