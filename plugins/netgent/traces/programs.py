"""Frozen programs in the store: which one is current, and what replays report back to synthesis."""

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.states.program import FORMAT, Drift, Program
from netgent.traces.documents import encode_document, load_if_sound
from netgent.traces.manifest import path_safe
from netgent.traces.store import Store
from netgent.workflow.file import Workflow

_MOST_DRIFTS = 20


class _Current(Struct, frozen=True):
    program: str
    format: int = FORMAT


class Shelf:
    """The programs of one workflow's content, for one version of its app."""

    def __init__(self, store: Store, workflow: Workflow, app_version: str) -> None:
        self._store = store
        self.app, self.app_version = workflow.setting.app, app_version
        app, version = path_safe(self.app), path_safe(app_version)
        self._folder = f"workflows/app={app}/{workflow.content_key}/version={version}"
        self._current = f"{self._folder}/current.json"

    def uri(self, program: Program) -> str:
        return self._store.uri(_key(program.hash))

    def freeze(self, program: Program) -> None:
        self._store.write(_key(program.hash), encode_document(program))
        self._store.write(self._current, encode_document(_Current(program.hash)))

    def current(self) -> Program | None:
        """None also if it is damaged, since synthesis then freezes it again."""
        if not (current := load_if_sound(self._store, self._current, _Current, version=FORMAT)):
            return None
        program = load_if_sound(self._store, key := _key(current.program), Program, version=FORMAT)
        if program and program.hash != current.program:
            raise InputError(
                f"{self._store.uri(key)} was changed after it was frozen. Run `netgent synthesize`."
            )
        return program

    def report_drift(self, drift: Drift) -> None:
        """Runs that drift at the same place leave one report between them."""
        place = path_safe(f"{drift.path[-1:]} {drift.state} {drift.step} {drift.page.path}")
        self._store.write(f"{self._folder}/drifts/{place}.json", msgspec.json.encode(drift))

    def drifts(self) -> dict[str, Drift]:
        found = {}
        for key in list(self._store.keys(f"{self._folder}/drifts/"))[:_MOST_DRIFTS]:
            if drift := load_if_sound(self._store, key, Drift, version=FORMAT):
                found[key] = drift
        return found

    def report_proof(self, revision: str) -> None:
        self._store.write(f"{self._folder}/proofs/{revision}", b"")

    def proofs(self) -> dict[str, str]:
        """The provisional revisions through which a replay has completed."""
        return {key: key.rpartition("/")[2] for key in self._store.keys(f"{self._folder}/proofs/")}


def _key(program_hash: str) -> str:
    return f"programs/{path_safe(program_hash)}.json"
