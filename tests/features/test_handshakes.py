import gzip
import ssl
from contextlib import suppress
from pathlib import Path

import pytest

from netgent.errors import InputError
from netgent.features.twins import first_twins
from netgent.features.wireshark import check_fields
from tests.network.servers import tshark
from tests.pcap.frames import ACK, CLIENT, RST, SYN, ethernet, pcap, tcp, timed

SHARED = sorted((Path(__file__).parents[3] / "shared/captures").glob("*.pcap*"))
NAMES = (
    "tls.handshake.extensions_server_name",
    "dtls.handshake.extensions_server_name",
    "gquic.tag.sni",
)


def client_hello(name):
    context, sent = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ssl.MemoryBIO()
    context.set_alpn_protocols(["h2", "http/1.1"])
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


def test_hellos_that_say_the_same_are_dissected_once_with_the_same_result(extract, monkeypatch):
    names = ["a.test", "b.test", "a.test", "a.test", "b.test"]
    hellos = [client_hello(name) for name in names]
    hellos[3] = hellos[3].replace(b"\x02h2", b"\x02h3")
    packets = [packet for hello in hellos for packet in connection(443, hello)]
    assert first_twins(packets[1::3]).tolist() == [0, 1, 0, 3, 1]
    assert first_twins([packets[1][:-1]] * 2).tolist() == [0, 1]
    captures = [pcap(timed(packets), 101), *(path.read_bytes() for path in SHARED[-2:])]
    each = [extract(data, handshakes=True)[0] for data in captures]
    monkeypatch.setattr("netgent.features.dissection._WORTH_COMPARING", 0)
    for data, expected in zip(captures, each, strict=True):
        assert extract(data, handshakes=True)[0].equals(expected)
