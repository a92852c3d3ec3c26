"""Rewrites a capture's packets so that they can be shared."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from netgent.pcap.packets import TCP, UDP, Decoder
from netgent.pcap.reader import CaptureFile

_ETHERNET = {4: bytes(12) + b"\x08\x00", 6: bytes(12) + b"\x86\xdd"}
_ADDRESSES = {4: (12, 4, 10 << 24), 6: (8, 16, 0xFD << 120)}  # Offset, size and first pseudonym.
_CHECKSUMS = {TCP: 16, UDP: 6}


class Anonymous(NamedTuple):
    time_ns: int
    ports: tuple[int, int]
    frame: bytes
    wire_length: int


def anonymized(capture: CaptureFile, payload_bytes: int) -> Iterator[Anonymous]:
    """Ethernet frames whose addresses are numbered in order of appearance.

    Payloads are cut, since DNS answers, STUN and ICMP errors hold addresses too.
    """
    decoder, pseudonyms = Decoder(), dict[bytes, bytes]()
    for chunk in capture.chunks():
        packets = decoder.decode(chunk)
        frames = packets.frames
        columns = (
            *(frames.time_ns, packets.protocol, packets.ports, frames.ip_start, frames.end),
            frames.wire_length - (frames.ip_start - frames.start),
            *(packets.transport_start, packets.payload_start),
        )
        for time_ns, protocol, ports, start, end, size, transport, payload in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            has_header = payload > transport
            end = min(end, payload + payload_bytes * has_header)
            packet = _renumbered(chunk.buffer[start:end], pseudonyms)
            if has_header:  # Its checksum covers the real addresses.
                at = transport - start + _CHECKSUMS[protocol]
                packet[at : at + 2] = bytes(len(packet[at : at + 2]))
            frame = _ETHERNET[packet[0] >> 4] + packet
            yield Anonymous(time_ns, divmod(ports, 1 << 16), frame, size + 14)


def _renumbered(packet: bytearray, pseudonyms: dict[bytes, bytes]) -> bytearray:
    offset, size, base = _ADDRESSES[version := packet[0] >> 4]
    for at in (offset, offset + size):
        fresh = (base + len(pseudonyms) + 1).to_bytes(size)
        packet[at : at + size] = pseudonyms.setdefault(bytes(packet[at : at + size]), fresh)
    if version == 4:
        packet[10:12] = bytes(2)
        words = min(packet[0] & 15, len(packet) // 4) * 2
        packet[10:12] = (-sum(struct.unpack_from(f"!{words}H", packet)) % 0xFFFF).to_bytes(2)
    return packet
