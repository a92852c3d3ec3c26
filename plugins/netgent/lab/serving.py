"""Serves one of the lab's own web apps on loopback, from a thread of this process."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from netgent.errors import InputError
from netgent.lab.processes import LOOPBACK


@contextmanager
def serving(app: ASGIApp, port: int | None = None, pem: Path | None = None) -> Iterator[int]:
    """Yields the port. With `pem`, a key and its certificate, the app is served over HTTPS."""
    config = uvicorn.Config(
        app,
        ssl_certfile=pem,
        loop="asyncio",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
    )
    config.load()
    server = uvicorn.Server(config)
    try:
        listener = socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error}. Choose another.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = server.force_exit = True
            thread.join(timeout=10)
