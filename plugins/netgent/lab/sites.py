"""Which lab sites are running, so that a run can be routed to them by name."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from netgent.errors import InputError


class LabSite(msgspec.Struct, frozen=True):
    """A site that runs reach at `host:port`, and that listens on `127.0.0.1:local_port`."""

    host: str
    port: int
    local_port: int
    spki: str | None = None
    """The base64 SHA-256 of its public key. None for plain HTTP."""


def running_sites(home: Path) -> tuple[LabSite, ...]:
    found = (_read_if_alive(path) for path in sorted((home / "lab").glob("*.site")))
    return tuple(site for site in found if site)


@contextmanager
def announced(site: LabSite, home: Path) -> Iterator[None]:
    """Lists `site` in a file that stays locked, so that a killed server drops off by itself."""
    if any((other.host, other.port) == (site.host, site.port) for other in running_sites(home)):
        raise InputError(
            f"{site.host} is already running for {home}. Stop it, or set another NETGENT_HOME."
        )
    path = home / "lab" / f"{site.host}-{site.port}.site"
    draft = path.with_suffix(".draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(msgspec.json.encode(site))
        draft.replace(path)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def _read_if_alive(path: Path) -> LabSite | None:
    try:
        with path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return msgspec.json.decode(file.read(), type=LabSite)
    except FileNotFoundError:
        pass
    return None
