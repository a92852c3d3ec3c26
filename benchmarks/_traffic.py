"""Writes captures of any size: overlapping TLS connections with real handshakes."""

import heapq
import random
import ssl
import struct
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from netgent.lab.certificates import write_certificate
from netgent.pcap.writer import ETHERNET, pcap_header, pcap_packet

_SYN, _FIN, _ACK, _PUSH = 2, 1, 16, 8
_MSS, _START_NS = 1448, 1_700_000_000 * 10**9
_HEADERS = struct.Struct("!12xH BBHHHBBH4s4s HHIIBBHHH")
_DISTINCT_HANDSHAKES = 1000  # Making one takes milliseconds.
_DATA = b"\x17\3\3\5\xa3" + random.Random(0).randbytes(_MSS - 5)


def write_capture(
    path: Path, flows: int, packets_each: int, *, cut: bool = False, names: int = 1000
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
            packets = _connection(number, packets_each, (client, server), chance, cut)
            heapq.heappush(live, (start_ns, number, next(packets)[1], packets))
        write_until(float("inf"))


def _connection(
    number: int, count: int, hellos: tuple[bytes, bytes], chance: random.Random, cut: bool
) -> Iterator[tuple[int, tuple[bytes, int]]]:
    """Each packet's gap in nanoseconds, its frame and its length on the wire."""
    addresses = (bytes([10, 0, 0, 1 + number // 50_000]), bytes([198, 51, 100, 1 + number % 200]))
    ports, sequences = (10_000 + number % 50_000, 443), [chance.getrandbits(30) for _ in "cs"]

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
    yield from (packet(sender, _ACK | _PUSH, hellos[sender]) for sender in (0, 1))
    for index in range(count - 8):
        yield packet(1, _ACK, _DATA) if index % 3 else packet(0, _ACK)
    yield from (packet(0, _FIN | _ACK), packet(1, _FIN | _ACK), packet(0, _ACK))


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
