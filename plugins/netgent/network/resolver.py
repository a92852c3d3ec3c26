"""A run's DNS server: it answers for local sites, and relays the rest from the machine's side."""

import selectors
import socket
import struct
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from netgent.network.dns import question

RESOLV_CONF = Path("/etc/resolv.conf")
_TYPE_A = 1
_NO_ERROR, _SERVER_FAILURE, _NO_SUCH_NAME = 0, 2, 3
_TIMEOUT_S = 3.0


def machine_settings(keyword: str) -> list[str]:
    """The values of one keyword of the machine's resolv.conf."""
    text = RESOLV_CONF.read_text() if RESOLV_CONF.exists() else ""
    lines = (line.partition("#")[0].split() for line in text.splitlines())
    return [value for words in lines if words[:1] == [keyword] for value in words[1:]]


def answer(
    query: bytes, addresses: Mapping[str, str], upstreams: Sequence[str], *, stream: bool
) -> bytes | None:
    if (asked := question(query)) is None:
        return None
    name, record_type, end = asked
    record, code = b"", _NO_ERROR
    if name not in addresses:
        for upstream in upstreams:
            with suppress(OSError):
                return _relay(query, upstream, stream=stream)
        code = _SERVER_FAILURE if upstreams else _NO_SUCH_NAME
    elif record_type == _TYPE_A:
        record = struct.pack("!HHHIH", 0xC00C, _TYPE_A, 1, 300, 4) + socket.inet_aton(
            addresses[name]
        )
    header = struct.pack("!HHHHH", 0x8180 | code, 1, bool(record), 0, 0)
    return query[:2] + header + query[12:end] + record


def _relay(query: bytes, upstream: str, *, stream: bool) -> bytes:
    kind = socket.SOCK_STREAM if stream else socket.SOCK_DGRAM
    family, *_, address = socket.getaddrinfo(upstream, 53, type=kind, flags=socket.AI_NUMERICHOST)[
        0
    ]
    with socket.socket(family, kind) as server:
        server.settimeout(_TIMEOUT_S)
        server.connect(address)
        server.sendall(_framed(query) if stream else query)
        return _read_framed(server) if stream else server.recv(65535)


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(2) + message


def _read_framed(connection: socket.socket) -> bytes:
    message = b""
    while missing := 2 + int.from_bytes(message[:2]) * (len(message) >= 2) - len(message):
        if not (part := connection.recv(missing)):
            raise ConnectionResetError
        message += part
    return message[2:]


def _bind_pair(stack: ExitStack) -> tuple[socket.socket, socket.socket]:
    """A TCP and a UDP socket on the same free port of the loopback."""
    while True:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        datagrams = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        with suppress(OSError):
            datagrams.bind(listener.getsockname())
            return listener, datagrams


@contextmanager
def resolver(addresses: Mapping[str, str], *, outside: bool) -> Iterator[int]:
    """Yields its port on 127.0.0.1."""
    upstreams = (machine_settings("nameserver") or ["127.0.0.1"]) if outside else []

    def reply_to_datagram(query: bytes, client: object) -> None:
        with suppress(OSError):
            if reply := answer(query, addresses, upstreams, stream=False):
                datagrams.sendto(reply, client)  # type: ignore[call-overload]

    def reply_to_stream(connection: socket.socket, _: object) -> None:
        with connection, suppress(OSError):
            connection.settimeout(_TIMEOUT_S)
            while reply := answer(_read_framed(connection), addresses, upstreams, stream=True):
                connection.sendall(_framed(reply))

    def serve() -> None:
        while stopped not in (ready := [key.fileobj for key, _ in selector.select()]):
            with suppress(OSError):
                if datagrams in ready:
                    query = datagrams.recvfrom(4096)
                    threading.Thread(target=reply_to_datagram, args=query, daemon=True).start()
                if listener in ready:
                    client = listener.accept()
                    threading.Thread(target=reply_to_stream, args=client, daemon=True).start()

    with ExitStack() as stack:
        listener, datagrams = _bind_pair(stack)
        stop, stopped = map(stack.enter_context, socket.socketpair())
        selector = stack.enter_context(selectors.DefaultSelector())
        for source in (listener, datagrams, stopped):
            selector.register(source, selectors.EVENT_READ)
        thread = threading.Thread(target=serve, name="resolver", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.send, b".")
        yield listener.getsockname()[1]
