import pytest
from hypothesis import given
from hypothesis import strategies as st

from netgent.network.redaction import Redactor
from tests.pcap.frames import ACK, SYN, ip, tcp, udp
from tests.pcap.frames import CLIENT as C
from tests.pcap.frames import SERVER as S

HELLO, QUIC = b"\x16\3\1\0\x09\1 hello...", b"\xc0\0\0\0\1".ljust(1200)


def kept(*packets):
    """For each packet, whether it is stored whole."""
    redactor = Redactor(keep_safe_payloads=True)
    return [redactor.redact(packet, 0) == packet for packet in packets]


def connection(request, response):
    opening = [tcp(C, S, SYN, sequence=0), tcp(S, C, SYN | ACK, sequence=0)]
    return [*opening, tcp(C, S, ACK, request), tcp(S, C, ACK, response)]


def test_a_connection_is_tls_only_if_both_ends_open_it_so():
    assert kept(*connection(HELLO, HELLO))[2:] == [True, True]
    assert kept(*connection(HELLO, b"HTTP/1.1 400"))[2:] == [True, False]
    assert kept(*connection(b"GET /", HELLO))[2:] == [False, False]
    assert kept(*connection(HELLO, HELLO), *connection(b"GET /", b"ok"))[6:] == [False, False]


def test_a_datagram_stays_only_after_a_quic_or_dtls_handshake():
    assert kept(udp(C, S, b"@short"), udp(C, S, QUIC), udp(S, C, b"@short")) == [False, True, True]
    media, dtls = udp(C, S, b"\x80rtp"), udp(C, S, b"\x16\xfe\xfd")
    assert kept(media, dtls, media) == [False, True, True]


@pytest.mark.parametrize("ends", [(C, S), (("2001:db8::1", 9), ("2001:db8::2", 53))])
@given(noise=st.binary(max_size=40), protocol=st.sampled_from([1, 47, 58, 132]))
def test_no_text_of_an_unknown_protocol_is_stored(ends, noise, protocol):
    payload, redactor = b"POST /" + noise + b"  hunter2", Redactor(keep_safe_payloads=True)
    other = ip(ends[0][0], ends[1][0], protocol, payload)
    for packet in (
        tcp(*ends, SYN, sequence=0),
        tcp(*ends, ACK, payload),
        udp(*ends, payload),
        other,
    ):
        assert b"hunter2" not in redactor.redact(packet, 0)


@given(st.sampled_from([b"\x45", b"\x4f", b"\x60"]), st.binary(max_size=90))
def test_any_bytes_give_a_frame_no_longer(first, rest):
    assert len(Redactor(keep_safe_payloads=True).redact(first + rest, 0)) <= 1 + len(rest)
