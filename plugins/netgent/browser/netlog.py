"""Which connection carried each request, from Chromium's NetLog.

The log holds whole URLs and grows with every QUIC packet, so it goes through a pipe, not a file.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from netgent.states.run import Request
from netgent.states.urls import without_values

_TELLING = (
    "URL_REQUEST_START_JOB",
    "HTTP_STREAM_REQUEST_BOUND_TO_JOB",
    "SOCKET_POOL_BOUND_TO_SOCKET",
    "HTTP2_SESSION_INITIALIZED",
    "TCP_CONNECT",
    "QUIC_SESSION_PACKET_RECEIVED",
    "HTTP_TRANSACTION_SEND_REQUEST_HEADERS",
    "HTTP2_SESSION_SEND_HEADERS",
    "HTTP3_HEADERS_SENT",
)
_VERSIONS = dict(zip(_TELLING[-3:], ("1.1", "2", "3"), strict=True))
_CLOSING_S = 5

Sent = list[tuple[int, Request]]
"""What went out on the wire, each with its `request_key`."""


class _Source(Struct):
    id: int


class _Entry(Struct):
    source: _Source
    time: str
    params: dict[str, Any] = {}


def request_key(method: str, url: str) -> int:
    """Tells requests apart by their query values too, without keeping those."""
    return hash((method, url.partition("#")[0]))


@contextmanager
def net_log(path: Path) -> Iterator[Sent]:
    """Reads what a browser logs to `path`. The list is filled on leaving, once it has closed."""
    os.mkfifo(path, 0o600)
    sent: Sent = []

    def read() -> None:
        with path.open("rb") as lines:
            sent.extend(read_net_log(lines))

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        # Held open, so that the reader ends even if no browser ever starts.
        with path.open("wb"):
            yield sent
    finally:
        reader.join(_CLOSING_S)


def read_net_log(lines: Iterable[bytes]) -> Sent:
    """A log that was cut short gives what it has."""
    names: dict[bytes, str] = {}
    ports: dict[int, int] = {}
    under: dict[int, int] = {}
    asked: dict[int, tuple[str, str]] = {}
    sent: list[tuple[int, int, Request]] = []
    epoch_ms, decoder = 0, msgspec.json.Decoder(_Entry)
    for line in lines:
        if not names and line.startswith(b'{"constants"') and line.endswith(b",\n"):
            constants = msgspec.json.decode(line[:-2] + b"}")["constants"]
            epoch_ms, types = int(constants["timeTickOffset"]), constants["logEventTypes"]
            names = {b"%d}" % types[name]: name for name in _TELLING if name in types}
        text = line.rstrip(b"],\n")
        if not (name := names.get(text.rpartition(b'"type":')[2])):
            continue
        try:
            entry = decoder.decode(text)
        except msgspec.DecodeError:
            continue
        source, params = entry.source.id, entry.params
        if name in _VERSIONS:
            method, url = asked.get(source) or _from_headers(params.get("headers", ()))
            time_s = (epoch_ms + int(entry.time)) / 1e3
            kind = "websocket" if url.startswith("ws") else "other"
            request = Request(without_values(url), method, kind, time_s, http=_VERSIONS[name])
            request.sent_s = time_s
            # Followed now, since a redirect binds the same request to another connection.
            while source in under:
                source = under[source]
            sent.append((source, request_key(method, url), request))
        elif address := params.get("local_address") or params.get("self_address"):
            ports[source] = int(address.rpartition(":")[2])
        elif "url" in params:
            asked[source] = params.get("method", "GET"), params["url"]
        elif "source_dependency" in params:
            under[source] = params["source_dependency"]["id"]
    for connection, _, request in sent:
        request.local_port = ports.get(connection)
    return [(key, request) for _, key, request in sent]


def _from_headers(headers: Iterable[str]) -> tuple[str, str]:
    fields = dict(header.partition(": ")[::2] for header in headers if header.startswith(":"))
    scheme = "wss" if fields.get(":protocol") == "websocket" else fields.get(":scheme", "https")
    url = f"{scheme}://{fields.get(':authority', '')}{fields.get(':path', '')}"
    return fields.get(":method", "GET"), url
