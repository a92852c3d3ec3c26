import gzip
import ssl
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from benchmarks._quic import initials
from netgent.errors import InputError, NetgentError
from netgent.features import dissection, handshakes
from netgent.features.wireshark import check_fields
from tests.network.servers import tshark
from tests.pcap.frames import ACK, CLIENT, RST, SYN, ethernet, pcap, tcp, timed, udp

SHARED = sorted((Path(__file__).parents[3] / "shared/captures").glob("*.pcap*"))
NAMES = (
    "tls.handshake.extensions_server_name",
    "dtls.handshake.extensions_server_name",
    "gquic.tag.sni",
)


def client_hello(name, protocols=("h2", "http/1.1")):
    context, sent = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ssl.MemoryBIO()
    context.set_alpn_protocols(protocols)
    with suppress(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname=name).do_handshake()
    return sent.read()


def connection(port, hello, *cuts):
    server = ("10.0.0.2", port)
    bounds = zip((0, *cuts), (*cuts, None), strict=True)
    segments = [tcp(CLIENT, server, ACK, hello[start:end], 1 + start) for start, end in bounds]
    return [tcp(CLIENT, server, SYN, sequence=0), *segments, tcp(CLIENT, server, RST)]


def test_names_are_found_across_packets_on_any_port_and_on_a_reused_one(extract):
    packets = [
        *connection(443, client_hello("whole.test")),
        *connection(443, client_hello("again.test")),
        *connection(80, client_hello("split.test"), 100, 200),
        *connection(5222, client_hello("crumbs.test"), 3, 60),
        *connection(8080, b"GET / HTTP/1.1\r\nHost: plain.test\r\n\r\n"),
    ]
    data = gzip.compress(pcap(timed(map(ethernet, packets))))
    flows, _ = extract(data, handshakes=True, fields=("http.host", "eth.src"))
    names = ["whole.test", "again.test", "split.test", "crumbs.test", None]
    assert flows["requested_server_name"].to_list() == names
    assert flows["client_alpn"].to_list() == ["h2,http/1.1"] * 4 + [None]
    assert flows["http.host"].to_list() == [[]] * 4 + [["plain.test"]]
    assert flows["eth.src"].to_list() == [["02:00:00:00:00:02"]] * 5


def test_quic_is_read_from_a_port_that_wireshark_gives_to_another_protocol(extract):
    packets = []
    for port, address in ((47808, "10.0.0.1"), (44818, "fd00::1")):
        hello, name = client_hello(f"from{port}.test")[5:], port.to_bytes(8)
        server = ("fd00::2" if ":" in address else "10.0.0.2", 443)
        datagrams = initials(hello, b"client", name, name, b"")
        packets += [udp((address, port), server, datagram) for datagram in datagrams]
    flows, _ = extract(pcap(timed(map(ethernet, packets))), handshakes=True)
    assert flows["requested_server_name"].to_list() == ["from47808.test", "from44818.test"]


def test_a_name_of_any_bytes_is_no_error(extract):
    hello = client_hello("abcd.test").replace(b"abcd", b'\xff"\n\0')
    flows, _ = extract(pcap(timed(connection(443, hello)), 101), handshakes=True)
    assert flows["ja3"].is_not_null().all()


@pytest.mark.parametrize("field", ["tls.no_such_field", "-w/tmp/x", ""])
def test_an_unknown_field_is_bad_input(field):
    with pytest.raises(InputError, match=f'no field "{field}"'):
        check_fields(["tcp.window_size", field])


@pytest.mark.parametrize("path", SHARED, ids=lambda path: path.name)
def test_totals_and_names_equal_tsharks(extract, path):
    flows, read = extract(path.read_bytes(), handshakes=True)
    rows = tshark(path, "frame.len", "tcp.srcport", "udp.srcport", *NAMES, where="ip or ipv6")
    assert flows["bidirectional_packets"].sum() == read.packets == len(rows)
    assert flows["bidirectional_bytes"].sum() == sum(int(row[0]) for row in rows)
    named = {(int(row[1] or row[2]), "".join(row[3:])) for row in rows if any(row[3:])}
    assert set(flows.select("src_port", "requested_server_name").drop_nulls().rows()) == named


@pytest.mark.parametrize("odd", ["a\tb\n", 'a\\n"', "<&> ", "a,b "])
def test_a_name_that_a_summary_could_alter_comes_as_it_was_sent(extract, odd):
    hello = client_hello("abcd.test").replace(b"abcd", odd.encode())
    flows, _ = extract(pcap(timed(connection(443, hello)), 101), handshakes=True)
    assert flows["requested_server_name"].to_list() == [f"{odd}.test"]


def test_a_list_too_long_for_a_summary_comes_whole(extract):
    protocols = [letter * 250 for letter in "abcdefghij"]
    hello = client_hello("a.test", protocols)
    flows, _ = extract(pcap(timed(connection(443, hello)), 101), handshakes=True)
    assert flows["client_alpn"].to_list() == [",".join(protocols)]


@pytest.mark.parametrize("path", SHARED, ids=lambda path: path.name)
def test_summaries_say_the_same_as_whole_trees(extract, monkeypatch, path):
    brief, _ = extract(path.read_bytes(), handshakes=True)
    monkeypatch.setattr(handshakes, "QUERY", handshakes.QUERY._replace(brief=False))
    assert extract(path.read_bytes(), handshakes=True)[0].equals(brief)


def test_flows_keep_their_names_through_many_batches(extract, monkeypatch):
    names = [f"host{number}.test" for number in range(20)]
    flows = [connection(400 + n, client_hello(name), 100) for n, name in enumerate(names)]
    packets = [packet for turn in zip(*flows, strict=True) for packet in turn]
    for name, value in (("_LEAST_BATCH_KB", 0), ("_MOST_BATCH_KB", 30), ("_HELD_PACKETS", 7)):
        monkeypatch.setattr(dissection, name, value)
    table, _ = extract(pcap(timed(packets), 101), handshakes=True)
    assert table["requested_server_name"].to_list() == names


def test_datagrams_go_in_smaller_batches_than_segments_and_flows_stay_whole():
    flow = np.arange(120_000) % 40_000
    segments, datagrams = (
        dissection.batch_numbers(flow, np.full(len(flow), tcp)) for tcp in (True, False)
    )
    assert np.bincount(segments).tolist() == [30_000] * 4
    assert np.bincount(datagrams).tolist() == [15_000] * 8
    assert (datagrams[:40_000] == datagrams[80_000:]).all()


@pytest.mark.parametrize(
    ("script", "problem"),
    [("echo broken >&2; exit 2", "broken|stopped after 0"), ("exec sleep 60", "took over 1 s")],
)
def test_a_tshark_that_fails_or_hangs_is_reported(extract, monkeypatch, tmp_path, script, problem):
    (tmp_path / "tshark").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "tshark").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    if "sleep" in script:
        monkeypatch.setattr("netgent.features.worker.TIMEOUT_S", 1)
    with pytest.raises(NetgentError, match=problem):
        extract(pcap(timed(connection(443, client_hello("a.test"))), 101), handshakes=True)


def test_a_config_file_in_the_working_directory_is_ignored(extract, monkeypatch, tmp_path):
    (tmp_path / "config.ini").write_text("[other]\n")
    monkeypatch.chdir(tmp_path)
    flows, _ = extract(pcap(timed(connection(443, client_hello("a.test"))), 101), handshakes=True)
    assert flows["requested_server_name"].to_list() == ["a.test"]
