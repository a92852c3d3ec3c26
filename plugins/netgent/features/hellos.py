"""Recognises the packets that open a TLS, DTLS or QUIC handshake, on any port."""

import numpy as np

from netgent.pcap.arrays import Array, among, gather, layout
from netgent.pcap.packets import TCP, Packets

_OPENING = layout(
    16,
    first=("u1", 0),
    version=(">u4", 1),
    record_size=(">u2", 3),
    message=(">u4", 5),
    old_version=(">u2", 9),
)
_HANDSHAKE, _CLIENT_HELLO, _SERVER_HELLO = 0x16, 1, 2
_UNKNOWN_SPAN = 4096
_QUIC_VERSIONS = (1, 0x6B3343CF, 0x709A50C4)
_QUIC_FAMILIES = (0xFF00, 0xFACE, *(int.from_bytes(name) for name in (b"Q0", b"T0")))


def hello_spans(buffer: bytearray, packets: Packets) -> Array:
    """For TCP, how many bytes the hello that begins in a packet takes. For UDP, 1. Otherwise 0."""
    spans = np.zeros(len(packets.ports), np.uint16)
    captured = np.minimum(packets.frames.end - packets.payload_start, packets.payload_size)
    tcp, first = packets.protocol == TCP, gather(buffer, packets.payload_start, "u1")

    rows = np.flatnonzero(tcp & (captured > 0) & (first == _HANDSHAKE))
    head = gather(buffer, packets.payload_start[rows], _OPENING)
    hello = (head["version"] >> 24 == 3) & among(
        head["message"] >> 24, (_CLIENT_HELLO, _SERVER_HELLO)
    )
    record, message = head["record_size"].astype(np.int64), (head["message"] & 0xFFFFFF) + 4
    # A hello may be spread over several records, or cut before it says how long it is.
    span = np.where(message > record, message + _UNKNOWN_SPAN, record + 5) * hello
    span[packets.payload_size[rows] < 9] = _UNKNOWN_SPAN
    spans[rows] = np.minimum(span, 0xFFFF)

    rows = np.flatnonzero(~tcp & (captured >= 16))
    head = gather(buffer, packets.payload_start[rows], _OPENING)
    first, version = first[rows], head["version"].astype(np.uint32)
    known = among(version, _QUIC_VERSIONS) | among(version >> 16, _QUIC_FAMILIES)
    old_quic = (first & 0x89 == 0x09) & (head["old_version"] == int.from_bytes(b"Q0"))
    dtls = (first == _HANDSHAKE) & (version >> 24 == 0xFE)
    spans[rows] = ((first >= 0x80) & known) | old_quic | dtls
    return spans
