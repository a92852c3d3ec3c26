"""Writes captures of any size: overlapping TLS or QUIC connections with real handshakes."""

import heapq
import random
import ssl
import struct
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from benchmarks._quic import initials
from netgent.lab.certificates import write_certificate
from netgent.pcap.writer import ETHERNET, pcap_header, pcap_packet

_SYN, _FIN, _ACK, _PUSH = 2, 1, 16, 8
_MSS, _START_NS = 1448, 1_700_000_000 * 10**9
_HEADERS = struct.Struct("!12xH BBHHHBBH4s4s HHIIBBHHH")
_DATAGRAM_HEADERS = struct.Struct("!12xH BBHHHBBH4s4s HHHH")
_KEY_SHARE, _HYBRID_GROUP, _HYBRID_KEY_BYTES = b"\0\x33", b"\x11\xec", 1216
_DISTINCT_HANDSHAKES = 1000  # Making one takes milliseconds.
_DATA = b"\x17\3\3\5\xa3" + random.Random(0).randbytes(_MSS - 5)

Kind = Literal["TLS", "split TLS", "QUIC"]
"""In the last two a ClientHello is as large as Chrome's, and takes two packets."""


def write_capture(
    path: Path,
    flows: int,
    packets_each: int,
    *,
    cut: bool = False,
    names: int = 1000,
    kind: Kind = "TLS",
) -> None:
    """`cut` keeps only the headers of data packets, as `tcpdump -s` would. Flows take turns at
    `names` server names."""
    chance, hellos = random.Random(1), _handshakes(min(flows, _DISTINCT_HANDSHAKES))
    live: list[tuple[int, int, tuple[bytes, int], Iterator[tuple[int, tuple[bytes, int]]]]] = []

    def write_until(moment_ns: float) -> None:
        while live and live[0][0] <= moment_ns:
            time_ns, number, packet, rest = heapq.heappop(live)
            file.write(pcap_packet(time_ns, *packet))
            if following := next(rest, None):
                heapq.heappush(live, (time_ns + following[0], number, following[1], rest))

    with path.open("wb") as file:
        file.write(pcap_header(ETHERNET))
        for number in range(flows):
            write_until(start_ns := _START_NS + number * packets_each * 50_000)
            client, server = hellos[number % len(hellos)]
            client = client.replace(b"host000000", b"host%06d" % (number % names))
            if kind != "TLS":
                client = _like_chromes(client, chance)
            connection = _quic_connection if kind == "QUIC" else _connection
            packets = connection(number, packets_each, (client, server), chance, cut)
            heapq.heappush(live, (start_ns, number, next(packets)[1], packets))
        write_until(float("inf"))


def _connection(
    number: int, count: int, hellos: tuple[bytes, bytes], chance: random.Random, cut: bool
) -> Iterator[tuple[int, tuple[bytes, int]]]:
    """Each packet's gap in nanoseconds, its frame and its length on the wire."""
    (addresses, ports), sequences = _ends(number), [chance.getrandbits(30) for _ in "cs"]

    def packet(sender: int, flags: int, payload: bytes = b"") -> tuple[int, tuple[bytes, int]]:
        other = 1 - sender
        head = _HEADERS.pack(
            *(0x0800, 0x45, 0, 40 + len(payload), 0, 0x4000, 64, 6, 0),
            *(addresses[sender], addresses[other], ports[sender], ports[other]),
            *(sequences[sender] % 2**32, sequences[other] % 2**32, 0x50, flags, 65535, 0, 0),
        )
        sequences[sender] += len(payload) + bool(flags & (_SYN | _FIN))
        frame = head if cut and payload is _DATA else head + payload
        return int(chance.expovariate(1 / 5e6)), (frame, len(head) + len(payload))

    yield from (packet(0, _SYN), packet(1, _SYN | _ACK), packet(0, _ACK))
    segments = range(0, len(hellos[0]), _MSS)
    yield from (packet(0, _ACK | _PUSH, hellos[0][at : at + _MSS]) for at in segments)
    yield packet(1, _ACK | _PUSH, hellos[1])
    for index in range(count - 7 - len(segments)):
        yield packet(1, _ACK, _DATA) if index % 3 else packet(0, _ACK)
    yield from (packet(0, _FIN | _ACK), packet(1, _FIN | _ACK), packet(0, _ACK))


def _quic_connection(
    number: int, count: int, hellos: tuple[bytes, bytes], chance: random.Random, cut: bool
) -> Iterator[tuple[int, tuple[bytes, int]]]:
    addresses, ports = _ends(number)

    def packet(
        sender: int, payload: bytes, kept: int | None = None
    ) -> tuple[int, tuple[bytes, int]]:
        other = 1 - sender
        head = _DATAGRAM_HEADERS.pack(
            *(0x0800, 0x45, 0, 28 + len(payload), 0, 0x4000, 64, 17, 0),
            *(addresses[sender], addresses[other], ports[sender], ports[other]),
            *(8 + len(payload), 0),
        )
        return int(chance.expovariate(1 / 5e6)), (head + payload[:kept], len(head) + len(payload))

    first_id, client_id, server_id = (chance.randbytes(8) for _ in range(3))
    client, server = (record[5 : 5 + int.from_bytes(record[3:5])] for record in hellos)
    asked = initials(client, b"client", first_id, first_id, client_id)
    yield from (packet(0, datagram) for datagram in asked)
    yield packet(1, *initials(server, b"server", first_id, client_id, server_id))
    data, acknowledgement = b"A" + client_id + _DATA[:1200], b"A" + server_id + _DATA[:30]
    for index in range(count - 1 - len(asked)):
        yield packet(1, data, 9 if cut else None) if index % 3 else packet(0, acknowledgement)


def _ends(number: int) -> tuple[tuple[bytes, bytes], tuple[int, int]]:
    addresses = (bytes([10, 0, 0, 1 + number // 50_000]), bytes([198, 51, 100, 1 + number % 200]))
    return addresses, (10_000 + number % 50_000, 443)


def _like_chromes(record: bytes, chance: random.Random) -> bytes:
    """The ClientHello with a post-quantum key share, and its extensions in a random order."""

    def sized(data: bytes, width: int = 2) -> bytes:
        return len(data).to_bytes(width) + data

    at = 43
    for width in (1, 2, 1):  # The session, the ciphers and the compressions.
        at += width + int.from_bytes(record[at : at + width])
    head, rest, extensions = record[9:at], record[at + 2 :], []
    while rest:
        end = 4 + int.from_bytes(rest[2:4])
        name, body, rest = rest[:2], rest[4:end], rest[end:]
        if name == _KEY_SHARE:
            body = sized(_HYBRID_GROUP + sized(chance.randbytes(_HYBRID_KEY_BYTES)) + body[2:])
        extensions.append(name + sized(body))
    chance.shuffle(extensions)
    return record[:3] + sized(b"\1" + sized(head + sized(b"".join(extensions)), 3))


def _handshakes(count: int) -> list[tuple[bytes, bytes]]:
    """What OpenSSL's client and server first say to each other."""
    client, server = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    client.set_alpn_protocols(["h2", "http/1.1"])
    with tempfile.TemporaryDirectory() as folder:
        write_certificate("example.test", pem := Path(folder, "pem"))
        server.load_cert_chain(pem)

    def speak(context: ssl.SSLContext, heard: bytes, name: str | None) -> bytes:
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        incoming.write(heard)
        with suppress(ssl.SSLWantReadError):
            context.wrap_bio(incoming, outgoing, name is None, name).do_handshake()
        return outgoing.read()

    hellos = (speak(client, b"", "host000000.example.test") for _ in range(count))
    return [(hello, speak(server, hello, None)) for hello in hellos]
