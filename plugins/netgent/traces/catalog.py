"""Finds traces in the store, and reads their files back."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.traces import manifest as names
from netgent.traces.documents import decode_document
from netgent.traces.manifest import MANIFEST, PARTITIONS, Manifest, path_safe
from netgent.traces.store import Store

T = TypeVar("T")
Names = str | Sequence[str] | None


class Selection(Struct, frozen=True, omit_defaults=True):
    """Which traces are meant. An empty field takes all; dates are UTC, and both are included."""

    app: tuple[str, ...] = ()
    workflow: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    condition: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    link: str | None = None
    since: str | None = None
    until: str | None = None
    labels: dict[str, str] = {}


def find_traces(
    store: Store,
    *,
    app: Names = None,
    workflow: Names = None,
    version: Names = None,
    condition: Names = None,
    since: str | None = None,
    until: str | None = None,
    labels: dict[str, str] | None = None,
) -> Iterator[Manifest]:
    """Valid or not, in the order of their keys."""
    apps, workflows, versions, conditions = (
        (n,) if isinstance(n, str) else tuple(n or ()) for n in (app, workflow, version, condition)
    )
    selection = Selection(
        apps, workflows, versions, conditions, since=since, until=until, labels=labels or {}
    )
    return select_traces(store, selection)


def select_traces(store: Store, selection: Selection) -> Iterator[Manifest]:
    for manifest in load_manifests(store, trace_keys(store, selection)):
        in_category = not selection.category or manifest.category in selection.category
        on_link = selection.link in (None, manifest.link and manifest.link.kind)
        if in_category and on_link and selection.labels.items() <= manifest.labels.items():
            yield manifest


def trace_keys(
    store: Store, selection: Selection, run: Callable[[str], bool] = bool
) -> Iterator[str]:
    """The folders that may be meant, as far as their names tell. `run` tests the last name."""
    wanted = [
        {f"{name}={path_safe(value)}" for value in getattr(selection, name)}
        for name in PARTITIONS[:-1]
    ]
    fixed = [min(parts) for parts in takewhile(lambda parts: len(parts) == 1, wanted)]

    def in_dates(part: str) -> bool:
        date = part.removeprefix("date=")
        return (selection.since or date) <= date <= (selection.until or date)

    tests = [parts.__contains__ if parts else bool for parts in wanted[len(fixed) :]]
    return store.folders_with(MANIFEST, "/".join(["traces", *fixed]), [*tests, in_dates, run])


def load_manifests(store: Store, keys: Iterator[str]) -> Iterator[Manifest]:
    """Skips, with a warning, those that cannot be read: one must not hide all the others."""
    while batch := list(islice(keys, 256)):
        for key, data in zip(batch, store.read_many(f"{k}/{MANIFEST}" for k in batch), strict=True):
            try:
                yield _decode(store, key, data)
            except InputError as error:
                logging.getLogger(__name__).warning("Skipped: %s", error)


def load_manifest(store: Store, key: str) -> Manifest:
    return _decode(store, key, store.read(f"{key}/{MANIFEST}"))


def _decode(store: Store, key: str, data: bytes | None) -> Manifest:
    if data is None:
        raise InputError(f"{store.uri(key)} is no trace: it has no {MANIFEST}.")
    uri = store.uri(f"{key}/{MANIFEST}")
    manifest = decode_document(data, Manifest, uri, version=names.FORMAT)
    return manifest if manifest.key == key else msgspec.structs.replace(manifest, key=key)


def read_log(store: Store, manifest: Manifest, name: str, line: type[T]) -> list[T]:
    """One of a trace's `.jsonl` files; empty if the run had nothing to put in it."""
    if name not in manifest.files:
        return []
    data = store.read(f"{manifest.key}/{name}")
    _require_hash(store, manifest, name, None if data is None else hashlib.sha256(data).hexdigest())
    return msgspec.json.Decoder(line).decode_lines(data or b"")


@contextmanager
def verified_file(store: Store, manifest: Manifest, name: str) -> Iterator[Path]:
    with store.local(f"{manifest.key}/{name}") as path:
        _require_hash(store, manifest, name, names.describe_file(path).sha256)
        yield path


def _require_hash(store: Store, manifest: Manifest, name: str, sha256: str | None) -> None:
    if sha256 != manifest.files[name].sha256:
        raise InputError(
            f"{store.uri(manifest.key)}/{name} is not the file that its manifest describes. "
            "Restore it, or delete the trace."
        )
