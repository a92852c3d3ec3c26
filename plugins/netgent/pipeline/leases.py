"""Caps on what may run at once, held in the store so that they span tasks and machines."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from netgent.errors import NetgentError
from netgent.traces.manifest import path_safe
from netgent.traces.owner import Owner
from netgent.traces.store import Store

LIFETIME_S = 60.0
"""How long the lease of a process that was killed blocks those on other machines."""
LONGEST_WAIT_S = 24 * 3600
_POLL_S = 0.5


class _Holder(Owner, frozen=True):
    token: str
    until_s: float


@contextmanager
def lease(store: Store, name: str, holders: int = 1) -> Iterator[None]:
    """Waits until fewer than `holders` others hold `name`."""
    token = uuid.uuid4().hex
    key = _wait_for_place(store, name, holders, token)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(LIFETIME_S / 6):
            with suppress(NetgentError):
                if _is_held(store, key, token):
                    store.write(key, _holder(token))

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        # If the store is away, the lease runs out by itself.
        with suppress(NetgentError):
            if _is_held(store, key, token):
                store.delete(key)


def _wait_for_place(store: Store, name: str, holders: int, token: str) -> str:
    deadline = time.monotonic() + LONGEST_WAIT_S
    while time.monotonic() < deadline:
        for place in range(holders):
            if _take(store, key := f"leases/{path_safe(name)}.{place}", token):
                return key
        time.sleep(_POLL_S)
    raise NetgentError(f"Waited a day for a turn at {name}. Raise its cap, or run less at once.")


def _take(store: Store, key: str, token: str) -> bool:
    if (holder := _read(store, key)) is None:
        return store.create(key, _holder(token))
    # A retried request is told that the key exists if the answer to its first try was lost.
    if holder.token == token:
        return True
    # Of all who see that a lease has run out, only one can create this marker. The marker runs
    # out too, in case that one dies before the next line.
    now = time.time()
    marker = f"{key}.{holder.token}.{int((now - holder.until_s) // LIFETIME_S)}"
    if (holder.until_s < now or holder.died) and store.create(marker, b""):
        store.write(key, _holder(token))
        return True
    return False


def _holder(token: str) -> bytes:
    return msgspec.json.encode(_Holder.this_process(token, time.time() + LIFETIME_S))


def _read(store: Store, key: str) -> _Holder | None:
    data = store.read(key)
    try:
        return None if data is None else msgspec.json.decode(data, type=_Holder)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _Holder("damaged", 0)


def _is_held(store: Store, key: str, token: str) -> bool:
    return (holder := _read(store, key)) is not None and holder.token == token
