"""Finds the TLS hellos that say the same as an earlier one, so that each is dissected only once.

A client says the same to one server each time, and a server to all, but for their keys and randoms.
"""

import struct
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from netgent.pcap.arrays import Array
from netgent.pcap.packets import TCP

_HANDSHAKE, _CLIENT_HELLO, _SERVER_HELLO = 0x16, 1, 2
_SESSION_AT = 43
# Padding, the session ticket, the pre-shared key, the key share and the encrypted hello.
_FRESH_EXTENSIONS = frozenset({21, 35, 41, 51, 0xFE0D})
_pair = struct.Struct(">HH").unpack_from


def first_twins(ip_packets: Iterable[bytes]) -> Array:
    """For each packet, the number of the first that has the same hello: its own, if none has."""
    seen: dict[bytes, int] = {}
    essences = enumerate(map(_essence, ip_packets))
    return np.fromiter((seen.setdefault(key, n) if key else n for n, key in essences), np.int64)


def _essence(packet: bytes) -> bytes | None:
    """None unless the packet begins with one whole, well-formed hello."""
    try:
        ipv4 = packet[0] >> 4 == 4
        tcp = (packet[0] & 15) * 4 if ipv4 else 40
        fragment = ipv4 and _pair(packet, 4)[1] & 0x3FFF
        if packet[9 if ipv4 else 6] != TCP or fragment:
            return None
        return _hello_essence(packet[tcp + (packet[tcp + 12] >> 4) * 4 :])
    except (IndexError, struct.error):
        return None


def _hello_essence(data: bytes) -> bytes | None:
    kind, end = data[5], 9 + int.from_bytes(data[6:9])
    whole = end <= min(len(data), 5 + _pair(data, 1)[1])
    if data[0] != _HANDSHAKE or kind not in (_CLIENT_HELLO, _SERVER_HELLO) or not whole:
        return None
    start = at = _SESSION_AT + 1 + data[_SESSION_AT]
    if kind == _CLIENT_HELLO:
        at += 2 + int.from_bytes(data[at : at + 2])
        at += 1 + data[at]
    else:
        at += 3
    parts = [data[:3], data[5:6], data[9:11], data[start:at]]
    if at + 2 + int.from_bytes(data[at : at + 2]) != end:
        return None
    at += 2
    while at < end:
        extension, size = _pair(data, at)
        parts.append(data[at : at + (2 if extension in _FRESH_EXTENSIONS else 4 + size)])
        at += 4 + size
    return blake2b(b"".join(parts), digest_size=16).digest() if at == end else None
