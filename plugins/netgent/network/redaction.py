"""Decides how much of each packet may be stored. A payload stays only if it is known to be safe.

Ports prove nothing: a flow is TLS, DNS or QUIC only if it began as that protocol begins.
"""

from netgent.network.dns import question

_TCP, _UDP, _ICMP, _ICMP6 = 6, 17, 1, 58
_IPV6_OPTIONS, _IPV6_FRAGMENT = (0, 43, 60), 44
_SYN, _ACK = 0x02, 0x10
_DNS_PORT = b"\0\x35"
_STUN_COOKIE = b"\x21\x12\xa4\x42"
_QUIC_VERSIONS = (b"\0\0\0\1", b"\x6b\x33\x43\xcf", b"\xff\0\0\x1d")
_DTLS_VERSIONS = (b"\xfe\xff", b"\xfe\xfd")


class _Stream:
    """One TCP connection. `opening` holds the first sequence number of each side, by sender."""

    def __init__(self, client: bytes) -> None:
        self.client = client
        self.opening: dict[bytes, int] = {}
        self.protocol: str | None = None


class Redactor:
    def __init__(self, *, keep_safe_payloads: bool) -> None:
        self._keep_safe_payloads = keep_safe_payloads
        self._streams: dict[bytes, _Stream] = {}
        self._datagram_flows: dict[bytes, str] = {}

    def redact(self, frame: bytes, start: int) -> bytes:
        """What may be stored of a frame whose IP header is at `start`."""
        try:
            protocol, source, target, offset = _transport(frame, start)
            if protocol not in (_TCP, _UDP):
                # Errors quote the packet that caused them, payload and all.
                return frame[: offset + 8 * (protocol in (_ICMP, _ICMP6))]
            source += frame[offset : offset + 2]
            target += frame[offset + 2 : offset + 4]
            flow = source + target if source < target else target + source
            if protocol == _TCP:
                end, checksum = offset + (frame[offset + 12] >> 4) * 4, offset + 16
                safe = self._safe_segment(frame, offset, end, flow, source, target)
            else:
                end, checksum = offset + 8, offset + 6
                safe = self._safe_datagram(frame[end:], flow, source, target)
        except IndexError:
            return frame[:start]
        if end >= len(frame) or (safe and self._keep_safe_payloads):
            return frame
        # A checksum is enough to find a PIN in a request whose other bytes can be guessed.
        return (frame[:checksum] + b"\0\0" + frame[checksum + 2 : end])[:end]

    def _safe_segment(
        self, frame: bytes, offset: int, end: int, flow: bytes, source: bytes, target: bytes
    ) -> bool:
        flags, sequence = frame[offset + 13], int.from_bytes(frame[offset + 4 : offset + 8])
        if flags & (_SYN | _ACK) == _SYN:
            self._streams[flow] = _Stream(source)
        if (stream := self._streams.get(flow)) is None:
            return False
        if flags & _SYN:
            stream.opening[source] = (sequence + 1) % 2**32
            return False
        if end < len(frame) and stream.opening.get(source) == sequence:
            del stream.opening[source]
            if source == stream.client:
                stream.protocol = _opened_as(frame[end:], target)
            elif stream.protocol == "tls" and frame[end : end + 2] not in (b"\x16\3", b"\x15\3"):
                stream.protocol = None
        return stream.protocol is not None

    def _safe_datagram(self, payload: bytes, flow: bytes, source: bytes, target: bytes) -> bool:
        first, known = payload[0] if payload else 0, self._datagram_flows.get(flow)
        if known == "quic":
            return True
        if first >= 0xC0 and payload[1:5] in _QUIC_VERSIONS and len(payload) >= 1200:
            self._datagram_flows[flow] = "quic"
            return True
        if 20 <= first <= 25 and payload[1:3] in _DTLS_VERSIONS:
            self._datagram_flows[flow] = "dtls"
            return True
        if known == "dtls" and (32 <= first < 64 or 128 <= first < 192):  # DTLS 1.3, or SRTP
            return True
        if first < 4 and payload[4:8] == _STUN_COOKIE:
            return int.from_bytes(payload[2:4]) == len(payload) - 20
        return _DNS_PORT in (source[-2:], target[-2:]) and question(payload) is not None


def _opened_as(payload: bytes, server: bytes) -> str | None:
    if payload[:2] == b"\x16\3" and payload[5:6] == b"\1":
        return "tls"
    whole = int.from_bytes(payload[:2]) <= len(payload) - 2
    return "dns" if server.endswith(_DNS_PORT) and whole and question(payload[2:]) else None


def _transport(frame: bytes, start: int) -> tuple[int | None, bytes, bytes, int]:
    """The protocol (None for a later fragment), both addresses, and where the IP headers end."""
    if frame[start] >> 4 == 4:
        later = frame[start + 6] & 0x1F or frame[start + 7]
        return (
            None if later else frame[start + 9],
            frame[start + 12 : start + 16],
            frame[start + 16 : start + 20],
            start + (frame[start] & 0xF) * 4,
        )
    protocol: int | None = frame[start + 6]
    offset = start + 40
    while protocol in _IPV6_OPTIONS:
        protocol, offset = frame[offset], offset + 8 + 8 * frame[offset + 1]
    if protocol == _IPV6_FRAGMENT:
        later = int.from_bytes(frame[offset + 2 : offset + 4]) >> 3
        protocol, offset = None if later else frame[offset], offset + 8
    return protocol, frame[start + 8 : start + 24], frame[start + 24 : start + 40], offset
