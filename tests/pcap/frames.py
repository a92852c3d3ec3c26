"""Builds packets and capture files byte by byte, sharing no code with the reader."""

import struct
from ipaddress import ip_address

FIN, SYN, RST, PSH, ACK = 1, 2, 4, 8, 16
CLIENT, SERVER = ("10.0.0.1", 40000), ("10.0.0.2", 443)
START_NS = 1_700_000_000 * 10**9


def ip(source, target, protocol, payload, *, ident=0, fragment=0):
    addresses = ip_address(source).packed + ip_address(target).packed
    if len(addresses) == 32:
        return struct.pack("!IHBB", 6 << 28, len(payload), protocol, 64) + addresses + payload
    head = struct.pack("!BBHHHBBH", 0x45, 0, 20 + len(payload), ident, fragment, 64, protocol, 0)
    return head + addresses + payload


def tcp(source, target, flags=ACK, payload=b"", sequence=1, acknowledged=1):
    head = struct.pack(
        "!HHIIBBHHH", source[1], target[1], sequence, acknowledged, 0x50, flags, 65535, 0, 0
    )
    return ip(source[0], target[0], 6, head + payload)


def udp_segment(source, target, payload):
    return struct.pack("!4H", source[1], target[1], 8 + len(payload), 0) + payload


def udp(source, target, payload=b""):
    return ip(source[0], target[0], 17, udp_segment(source, target, payload))


def ether_type(packet):
    return b"\x86\xdd" if packet[0] >> 4 == 6 else b"\x08\x00"


def ethernet(packet):
    return bytes.fromhex("020000000001 020000000002") + ether_type(packet) + packet


def timed(frames, gap_ms=1, start_ns=START_NS):
    return [(start_ns + number * gap_ms * 10**6, frame) for number, frame in enumerate(frames)]


def pcap(packets, link_type=1, order="<", nanoseconds=False, snap=65535):
    magic, unit = (0xA1B23C4D, 1) if nanoseconds else (0xA1B2C3D4, 1000)
    parts = [struct.pack(f"{order}I2H4I", magic, 2, 4, 0, 0, snap, link_type)]
    for time_ns, frame in packets:
        times = divmod(time_ns // unit, 10**9 // unit)
        parts += [struct.pack(f"{order}4I", *times, len(frame[:snap]), len(frame)), frame[:snap]]
    return b"".join(parts)


def block(order, kind, body):
    body += bytes(-len(body) % 4)
    size = struct.pack(f"{order}I", len(body) + 12)
    return struct.pack(f"{order}I", kind) + size + body + size


def pcapng(packets, link_types=(1,), order="<", digits=6):
    """The packets take turns among the interfaces."""
    parts = [block(order, 0x0A0D0D0A, struct.pack(f"{order}I2Hq", 0x1A2B3C4D, 1, 0, -1))]
    for link_type in link_types:
        parts.append(block(order, 1, struct.pack(f"{order}H6x2HB7x", link_type, 9, 1, digits)))
    parts.append(block(order, 4, bytes(4)))
    for number, (time_ns, frame) in enumerate(packets):
        times = divmod(time_ns * 10**digits // 10**9, 2**32)
        head = struct.pack(f"{order}5I", number % len(link_types), *times, len(frame), len(frame))
        parts.append(block(order, 6, head + frame))
    return b"".join(parts)
