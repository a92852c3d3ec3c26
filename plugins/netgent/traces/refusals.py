"""Markers that stop every run on an account whose secret was refused: accounts get locked."""

import shlex
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

from msgspec import Struct

from netgent.executor.ending import RunEnded
from netgent.states.run import Outcome
from netgent.traces.documents import encode_document, load_document
from netgent.traces.manifest import path_safe
from netgent.traces.store import Store
from netgent.workflow.values import digest
from netgent.workflow.words import canonical, word_set

_FOLDER = "refusals/"
_turns = defaultdict[str, threading.RLock](threading.RLock)


class Refusal(Struct, frozen=True):
    app: str
    origin: str
    account: str
    secret: str
    """Its name."""
    reason: str
    time_s: float
    format: int = 1


def account_of(params: Mapping[str, str]) -> str:
    """The values of the parameters that name a user. With none, a site has one account."""
    named = (name for name in sorted(params) if word_set("account").intersection(canonical(name)))
    return " ".join(params[name] for name in named)


def refusals(store: Store, app: str | None = None) -> dict[str, Refusal]:
    prefix = _FOLDER + (f"app={path_safe(app)}/" if app else "")
    found = {key: _read(store, key) for key in store.keys(prefix)}
    return {key: refusal for key, refusal in found.items() if refusal}


def _read(store: Store, key: str) -> Refusal | None:
    return load_document(store, key, Refusal, version=1)


class GuardedAccount:
    """Runs side by side take turns at a secret until the site has accepted it once."""

    def __init__(self, store: Store, app: str, origin: str, account: str) -> None:
        self._store = store
        self._who = (app, origin, account)
        self._key = f"{_FOLDER}app={path_safe(app)}/{digest([origin, account])[:24]}.json"
        self._accepted: set[str] = set()
        self._advice = f"Correct it, then run: netgent states unlock {shlex.quote(app)}"

    def objection(self) -> str | None:
        if not (refusal := _read(self._store, self._key)):
            return None
        return (
            f'the secret "{refusal.secret}" was refused earlier ({refusal.reason}), '
            f"so it is not tried again. {self._advice}"
        )

    @contextmanager
    def attempt(self, secret: str) -> Iterator[None]:
        with nullcontext() if secret in self._accepted else _turns[self._store.uri(self._key)]:
            if objection := self.objection():
                raise RunEnded(Outcome.FAILED, objection)
            yield

    def accepted(self, secret: str) -> None:
        self._accepted.add(secret)

    def refused(self, secret: str, reason: str) -> str:
        self._store.write(
            self._key, encode_document(Refusal(*self._who, secret, reason, time.time()))
        )
        return self._advice
