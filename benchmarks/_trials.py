"""Puts one workflow of the catalogue through synthesis and replay, with its app as the witness."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.jobs import Batch, Job
from netgent.pipeline.replay import replay
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings
from netgent.states.run import Extract, QoeSample
from netgent.traces.catalog import load_manifest
from netgent.traces.manifest import Manifest
from netgent.traces.store import open_store
from netgent.workflow.file import load_workflow

TIMEOUT_S = 120
_LATE_REPORT_S = 3


@dataclass(frozen=True)
class Seen:
    """What one run left at its app, and in its traces: one for each participant."""

    site: Any
    new: Sequence[Any]
    """What the app's record gained."""
    manifests: Sequence[Manifest]
    folders: Sequence[Path]

    @property
    def params(self) -> dict[str, str]:
        return self.manifests[0].params

    def extracts(self) -> list[Extract]:
        return _lines(self.folders[0] / "extracted.jsonl", Extract)

    def rows(self) -> list[dict[str, str]]:
        return [row for extract in self.extracts() for row in extract.rows]

    def quality_logs(self) -> list[list[QoeSample]]:
        return [_lines(folder / "qoe.jsonl", QoeSample) for folder in self.folders]


def _lines(path: Path, kind: type) -> list:
    return msgspec.json.Decoder(kind).decode_lines(path.read_bytes()) if path.exists() else []


@dataclass(frozen=True)
class Case:
    record: Callable[[Any], Sequence[Any]]
    """Asks the app for its account of events, which only grows."""
    confirms: Callable[[Seen], bool]
    prepare: Callable[[Any], object] = lambda _: None
    """Gives the next run something fresh to act on."""
    address: Callable[[Any], str] = lambda site: site.url


class Run(msgspec.Struct):
    run_id: str
    """That of the first participant, which stands for all. Empty if it was not valid."""
    problem: str
    """Empty if its traces are valid and the app confirms it."""
    seconds: float = 0
    packets: int = 0
    bytes: int = 0


class Trial(msgspec.Struct):
    name: str
    category: str
    app: str
    states: int
    problem: str
    """Why it was not synthesized."""
    runs: list[Run]

    @property
    def problems(self) -> list[str]:
        return [problem for problem in (self.problem, *(r.problem for r in self.runs)) if problem]


def try_workflow(path: Path, case: Case, site: Any, home: Path, runs: int) -> Trial:
    settings = Settings.from_env({"NETGENT_HOME": str(home), **site.secrets})
    job = Job(path, {"base_url": case.address(site)}, timeout_s=TIMEOUT_S)
    case.prepare(site)
    made = synthesize(job, settings)
    return Trial(
        name=path.stem,
        category=path.parent.name,
        app=app_of(path),
        states=len(compile_workflow(path).nfa.states),
        problem=made.reason,
        runs=[replay_once(job, case, site, settings) for _ in range(runs * made.ok)],
    )


def replay_once(job: Job, case: Case, site: Any, settings: Settings) -> Run:
    case.prepare(site)
    known = len(case.record(site))
    report = replay(job, Batch(pace="none"), settings)
    if not report.ok:
        return Run("", report.reason or "not valid")
    store = open_store(settings.store)
    uris = [report.runs[0].uri, *report.runs[0].participants]
    manifests = [load_manifest(store, store.key_of(uri)) for uri in uris]
    folders = list(map(Path, uris))
    deadline = time.monotonic() + _LATE_REPORT_S
    while True:
        seen = Seen(site, case.record(site)[known:], manifests, folders)
        if (confirmed := case.confirms(seen)) or time.monotonic() > deadline:
            break
        time.sleep(0.2)
    first = manifests[0]
    return Run(
        run_id=first.run_id,
        problem="" if confirmed else f"completed, but the app saw: {seen.new}"[:3000],
        seconds=first.end_s - first.start_s,
        packets=first.capture.packets,
        bytes=first.capture.bytes,
    )


def app_of(path: Path) -> str:
    return load_workflow(path).setting.app
