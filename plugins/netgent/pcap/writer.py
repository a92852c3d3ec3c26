"""The bytes of pcapng and pcap files, with times in nanoseconds."""

import struct

ETHERNET, RAW_IP = 1, 101
_SNAP_LENGTH = 262144
_PACKET_BLOCK = struct.Struct("<7I")
FRAME_AT = _PACKET_BLOCK.size
"""Where the frame begins in a `pcapng_packet`."""
_RECORD = struct.Struct("<4I")


def pcapng_header(*link_types: int) -> bytes:
    """A section with one interface for each link type."""
    section = struct.pack("<3I2HqI", 0x0A0D0D0A, 28, 0x1A2B3C4D, 1, 0, -1, 28)
    nanoseconds = struct.pack("<2HB3x4x", 9, 1, 9)
    return section + b"".join(
        struct.pack("<2I2HI12sI", 1, 32, link_type, 0, _SNAP_LENGTH, nanoseconds, 32)
        for link_type in link_types
    )


def pcapng_packet(time_ns: int, frame: bytes, wire_length: int, interface: int = 0) -> bytes:
    padding = -len(frame) % 4
    size = 32 + len(frame) + padding
    head = _PACKET_BLOCK.pack(6, size, interface, *divmod(time_ns, 2**32), len(frame), wire_length)
    return b"".join((head, frame, bytes(padding), head[4:8]))


def pcap_header(link_type: int) -> bytes:
    """Classic pcap with microseconds, which every tool reads."""
    return struct.pack("<I2H4I", 0xA1B2C3D4, 2, 4, 0, 0, _SNAP_LENGTH, link_type)


def pcap_packet(time_ns: int, frame: bytes, wire_length: int) -> bytes:
    return _RECORD.pack(*divmod(time_ns // 1000, 10**6), len(frame), wire_length) + frame
