import gzip
import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netgent.errors import InputError
from tests.pcap.frames import CLIENT as C
from tests.pcap.frames import SERVER as S
from tests.pcap.frames import ether_type, ethernet, ip, pcap, pcapng, tcp, timed, udp, udp_segment

C6, S6 = ("2001:db8::1", 40000), ("2001:db8::2", 443)
MACS = bytes(12)
LINKS = {
    "ethernet": (1, ethernet),
    "vlan": (1, lambda p: MACS + b"\x81\0\x20\7" + ether_type(p) + p),
    "two vlans": (1, lambda p: MACS + b"\x88\xa8\0\3\x81\0\0\7" + ether_type(p) + p),
    "mpls": (1, lambda p: MACS + b"\x88\x47\0\1\0\x40\0\2\1\x40" + p),
    "pppoe": (1, lambda p: MACS + b"\x88\x64\x11\0\0\1\0\0\0\x21" + p),
    "raw": (101, lambda p: p),
    "null": (0, lambda p: b"\2\0\0\0" + p),
    "sll": (113, lambda p: bytes(14) + ether_type(p) + p),
    "sll2": (276, lambda p: ether_type(p) + bytes(18) + p),
}
PACKETS = [udp(C, S, b"abc"), tcp(C6, S6, payload=b"abcde"), udp(S, C, b"a")]
ENDS = ("src_ip", "src_port", "dst_ip", "dst_port", "protocol", "bidirectional_packets")


@pytest.mark.parametrize("link", LINKS)
def test_every_link_type_gives_the_same_flows(extract, link):
    link_type, frame = LINKS[link]
    flows, read = extract(pcap(timed(map(frame, PACKETS)), link_type))
    assert flows.select(ENDS).rows() == [(*C, *S, 17, 2), (*C6, *S6, 6, 1)]
    assert [sizes[:2] for sizes in flows["ppi_sizes"].to_list()] == [[3, 1], [5, 0]]
    assert read.bytes == flows["bidirectional_bytes"].sum() == sum(map(len, map(frame, PACKETS)))
    assert set(flows["vlan_id"]) == {7 if "vlan" in link else 0}


def test_every_file_format_gives_the_same_table(extract):
    packets = timed(map(ethernet, PACKETS), 7)
    expected, _ = extract(pcap(packets))
    assert expected.select("src_mac", "dst_oui").row(0) == ("02:00:00:00:00:02", "02:00:00")
    for data in (
        pcap(packets, order=">", nanoseconds=True),
        pcap(packets, snap=74),
        pcapng(packets, (1, 1), ">", digits=9),
        gzip.compress(pcapng(packets, digits=3)),
    ):
        assert extract(data)[0].equals(expected)


def test_packets_left_out_are_counted_by_reason(extract):
    arp = MACS + b"\x08\x06" + bytes(28)
    frames = [ethernet(PACKETS[0]), PACKETS[2], b"radio", arp, PACKETS[0][:10]]
    flows, read = extract(pcapng(timed(frames), (1, 101, 127)))
    assert flows["bidirectional_packets"].to_list() == [2]
    assert read.left_out == {"link type 127": 1, "not IP": 1, "no whole IP header": 1}


def test_a_capture_with_no_packets_gives_an_empty_table(extract):
    flows, _ = extract(pcap([]), handshakes=True, window_ms=1000)
    assert flows.is_empty()
    assert flows.schema == extract(pcap(timed(PACKETS), 101))[0].schema


@pytest.mark.parametrize("order", [1, -1])
def test_fragments_and_extension_headers_stay_in_their_flow(extract, order):
    def piece6(offset, data):
        hop_by_hop, fragment = bytes([44, 0, 1, 4, 0, 0, 0, 0]), struct.pack("!BxHI", 17, offset, 9)
        return ip(C6[0], S6[0], 0, hop_by_hop + fragment + data)

    whole = udp_segment(C, S, bytes(2000))
    four = [
        ip(C[0], S[0], 17, whole[:1000], ident=5, fragment=0x2000),
        ip(C[0], S[0], 17, whole[1000:], ident=5, fragment=125),
    ]
    six = [piece6(1, whole[:1000]), piece6(1000, whole[1000:])]
    orphan = ip(C[0], S[0], 17, whole[1000:], ident=6, fragment=125)
    flows, _ = extract(pcap(timed([*four[::order], *six[::order], orphan]), 101))
    assert flows.select(ENDS).rows() == [
        (*C, *S, 17, 2),
        (*C6, *S6, 17, 2),
        (C[0], 0, S[0], 0, 17, 1),
    ]
    assert flows["ppi_sizes"].arr.first().to_list() == [2000, 2000, 0]


SAMPLES = [
    write(timed([frame(packet) for packet in PACKETS for _, frame in list(LINKS.values())[:5]]))
    for write in (pcap, pcapng)
]


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 1000), st.binary(max_size=6)), min_size=1, max_size=8),
)
def test_a_corrupt_file_gives_a_consistent_table_or_an_input_error(extract, sample, changes):
    data = bytearray(sample)
    for position, noise in changes:
        data[position : position + len(noise)] = noise
    with suppress(InputError):
        flows, read = extract(data, window_ms=10**9)
        assert flows["bidirectional_packets"].sum() == read.packets
        assert flows["bidirectional_bytes"].sum() == read.bytes
