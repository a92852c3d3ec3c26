import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netgent.errors import InputError
from netgent.pcap.reader import CaptureFile
from tests.pcap.frames import block, pcap, pcapng, timed

PACKETS = timed([bytes([size % 251]) * size for size in range(1, 400, 13)])
FORMS = {
    "pcap": pcap(PACKETS),
    "big-endian pcap": pcap(PACKETS, order=">"),
    "nanosecond pcap": pcap(PACKETS, nanoseconds=True),
    "pcapng": pcapng(PACKETS),
    "big-endian nanosecond pcapng": pcapng(PACKETS, order=">", digits=9),
    "two sections": pcapng(PACKETS[:9], digits=3) + pcapng(PACKETS[9:], (1, 101), ">"),
    "gzip": gzip.compress(pcapng(PACKETS), mtime=0),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(data, chunk_bytes=1 << 20):
        path.write_bytes(data)
        capture = CaptureFile(path, chunk_bytes)
        return [(p.time_ns, p.frame) for p in capture.packets()], capture.damage

    path = tmp_path_factory.mktemp("reader") / "capture"
    return read


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("chunk_bytes", [64, 1000, 1 << 20])
def test_every_form_gives_the_same_packets(read, form, chunk_bytes):
    assert read(FORMS[form], chunk_bytes) == (PACKETS, None)


@pytest.mark.parametrize("form", FORMS)
def test_a_file_cut_short_gives_its_whole_packets_and_says_so(read, form):
    packets, damage = read(FORMS[form][:-30])
    assert len(packets) > len(PACKETS) // 2
    assert packets == PACKETS[: min(len(packets), len(PACKETS) - 1)]
    assert "cut short" in damage


@pytest.mark.parametrize("data", [b"", b"time,size\n" * 9, gzip.compress(b"text " * 9)])
def test_a_file_that_is_no_capture_is_refused(read, data):
    with pytest.raises(InputError, match="not a pcap or pcapng file"):
        read(data)


@given(st.sampled_from(sorted(FORMS)), st.integers(300, 6000), st.integers(40, 3000))
def test_no_cut_yields_a_packet_that_was_not_there(read, form, end, chunk_bytes):
    packets, _ = read(FORMS[form][:end], chunk_bytes)
    assert packets == PACKETS[: len(packets)]


@pytest.mark.parametrize(
    ("more", "why"),
    [
        (pcapng(PACKETS).replace(b"\x1a\x01\x00", b"\x1a\x02\x00", 1), "version 1"),
        (pcapng(PACKETS).replace(b"\x4d\x3c\x2b\x1a", bytes(4), 1), "version 1"),
        (block("<", 3, bytes(64)), "no times"),
    ],
    ids=["version", "byte order", "simple packet"],
)
def test_reading_stops_at_a_block_that_it_would_misread(tmp_path, more, why):
    (tmp_path / "capture").write_bytes(pcapng(PACKETS) + more)
    capture = CaptureFile(tmp_path / "capture")
    assert len(list(capture.packets())) == len(PACKETS)
    assert why in capture.damage
