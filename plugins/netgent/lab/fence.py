"""Runs a server in a network namespace of its own, which is reached by ports on loopback."""

import json
import os
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from netgent.errors import InputError
from netgent.lab.processes import LOOPBACK, Service, service

MACHINE = "10.0.2.2"
"""The machine's loopback as the server sees it. Nothing beyond that can be reached."""
_ONCE_CONNECTED = 'until grep -q tap0 /proc/net/route; do sleep 0.05; done; exec "$@"'


@contextmanager
def fenced_service(
    name: str,
    command: Sequence[str | Path],
    folder: Path,
    env: Mapping[str, str],
    *,
    tcp: Sequence[int],
    udp: Sequence[int] = (),
) -> Iterator[Service]:
    # A server may wait for ever on its way out, if what it talks to died with its parent.
    mortal = ("setpriv", "--pdeathsig", "KILL", "--")
    unshare = ("unshare", "--map-root-user", "--net", "sh", "-c", _ONCE_CONNECTED, name)
    with service(name, [*unshare, *mortal, *command], folder, env) as server:
        pid, api = server.process.pid, folder / "slirp.socket"
        server.wait_until(lambda: _has_left(pid))
        slirp = ("slirp4netns", "--configure", "--disable-dns", f"--outbound-addr={LOOPBACK}")
        with service("slirp", [*slirp, f"--api-socket={api}", str(pid), "tap0"], folder) as link:
            link.wait_until(lambda: _ask(api, "list_hostfwd") is not None)
            for protocol, ports in (("tcp", tcp), ("udp", udp)):
                for port in ports:
                    _forward(api, protocol, port)
            yield server


def _has_left(pid: int) -> bool:
    """unshare maps the group last, once it has made both namespaces."""
    process = Path(f"/proc/{pid}")
    try:
        moved = not (process / "ns/net").samefile(f"/proc/{os.getpid()}/ns/net")
        return moved and bool((process / "gid_map").read_text())
    except OSError:
        return False


def _forward(api: Path, protocol: str, port: int) -> None:
    answer = _ask(
        api, "add_hostfwd", proto=protocol, host_addr=LOOPBACK, host_port=port, guest_port=port
    )
    if answer is None or "error" in answer:
        raise InputError(f"Cannot listen on {protocol} port {port}. Choose another, or try again.")


def _ask(api: Path, command: str, **arguments: object) -> dict[str, object] | None:
    """None while slirp4netns does not listen."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(10)
        if connection.connect_ex(str(api)):
            return None
        connection.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
        connection.shutdown(socket.SHUT_WR)
        return dict(json.load(connection.makefile()))
