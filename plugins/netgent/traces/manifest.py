"""What a trace says of itself, and where it is kept."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from msgspec import Struct

from netgent.network.conditions import Condition
from netgent.network.link import CaptureSummary, Link
from netgent.states.run import Outcome
from netgent.traces.quality import Quality

FORMAT = 1
MANIFEST, CAPTURE = "manifest.json", "capture.pcapng"
EVENTS, REQUESTS, QOE, EXTRACTED = "events.jsonl", "requests.jsonl", "qoe.jsonl", "extracted.jsonl"
Extra = Literal["tls-keys", "har", "video"]
EXTRAS: dict[Extra, str] = {"tls-keys": "tls-keys.log", "har": "requests.har", "video": "video.mp4"}
"""The files that a trace has only if they were asked for."""
PARTITIONS = ("app", "workflow", "version", "condition", "date")
_LONGEST_NAME = 120


class RunFacts(Struct, frozen=True, kw_only=True):
    """What was asked of a run. It holds no secret."""

    run_id: str
    app: str
    workflow: str
    category: str | None = None
    app_version: str = "live"
    condition: Condition = Condition()
    params: dict[str, str] = {}
    labels: dict[str, str] = {}
    program: str = ""
    """The program's hash."""
    seed: int = 0
    pace: str = "none"
    browser: dict[str, str] = {}
    watched_s: float = 0.0
    """The seconds of playback that the run claims."""
    participants: tuple[str, ...] = ()
    """The run ids of all who took part together, this one included. Empty for a run alone."""

    @property
    def party(self) -> str:
        """The first participant's run id."""
        return self.participants[0] if self.participants else self.run_id


class Check(Struct, frozen=True, gc=False):
    name: str
    passed: bool
    detail: str


class StoredFile(Struct, frozen=True, gc=False):
    sha256: str
    bytes: int


class Manifest(RunFacts, frozen=True, kw_only=True):
    format: int = FORMAT
    key: str
    """The trace's folder in its store."""
    valid: bool
    outcome: Outcome
    reason: str
    path: tuple[str, ...]
    start_s: float
    end_s: float
    netgent_version: str
    browser_version: str
    link: Link | None
    capture: CaptureSummary | None
    """None for a run that was not captured, which no feature table or dataset takes."""
    checks: tuple[Check, ...]
    files: dict[str, StoredFile]
    quality: Quality | None = None

    @property
    def party_keys(self) -> tuple[str, ...]:
        """The folders of every participant's trace."""
        folder = self.key.rpartition("/")[0]
        return tuple(f"{folder}/{path_safe(each)}" for each in self.participants) or (self.key,)

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(check.detail for check in self.checks if not check.passed)

    @property
    def usable(self) -> bool:
        """Whether features and datasets may be made of it."""
        return self.valid and self.capture is not None

    @property
    def hashes(self) -> dict[str, str]:
        return {name: file.sha256 for name, file in self.files.items()}

    @property
    def date(self) -> str:
        return utc_date(self.start_s)

    @property
    def partitions(self) -> dict[str, str]:
        return partitions(self, self.start_s)


def utc_date(time_s: float) -> str:
    return datetime.fromtimestamp(time_s, UTC).date().isoformat()


def partitions(facts: RunFacts, start_s: float) -> dict[str, str]:
    values = (facts.app, facts.workflow, facts.app_version, facts.condition.name, utc_date(start_s))
    return dict(zip(PARTITIONS, values, strict=True))


def path_safe(name: str) -> str:
    """One part of a path, escaped as Hive does. Different names stay different."""
    safe = quote(name, safe="", errors="backslashreplace")
    if safe.startswith("."):
        safe = "%2E" + safe[1:]
    if not 0 < len(safe) <= _LONGEST_NAME:
        return f"{safe[: _LONGEST_NAME - 16]}~{hashlib.sha256(safe.encode()).hexdigest()[:16]}"
    return safe


def trace_key(facts: RunFacts, start_s: float) -> str:
    parts = [f"{name}={path_safe(value)}" for name, value in partitions(facts, start_s).items()]
    return "/".join(["traces", *parts, path_safe(facts.run_id)])


def describe_file(path: Path) -> StoredFile:
    with path.open("rb") as file:
        return StoredFile(hashlib.file_digest(file, "sha256").hexdigest(), path.stat().st_size)


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
