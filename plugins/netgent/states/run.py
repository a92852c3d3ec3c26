"""What one run of a program leaves behind. Times are Unix seconds, which is the capture's clock."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

PaceName = Literal["human", "none"]


class Outcome(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    DRIFTED = "drifted"
    STUCK = "stuck"
    BLOCKED = "blocked"
    TIMED_OUT = "timed_out"
    UNREACHABLE = "unreachable"
    CRASHED = "crashed"


class Event(Struct, frozen=True, omit_defaults=True):
    """One line of `events.jsonl`: the interval of a state, or of an action inside it."""

    kind: Literal["state", "action"]
    state: str
    start_s: float
    end_s: float
    action: str | None = None
    """The action's type, such as `click`."""
    detail: str | None = None
    """What the action was told to do, or why this state was chosen over others that held."""
    revision: str | None = None


class Request(Struct):
    """One line of `requests.jsonl`. Its URL keeps the names in the query, but not their values."""

    url: str
    method: str
    resource_type: str
    start_s: float
    end_s: float | None = None
    status: int | None = None
    error: str | None = None
    http: str | None = None
    """`1.1`, `2` or `3`. This and the next two are None if it never reached the wire."""
    local_port: int | None = None
    sent_s: float | None = None


class QoeSample(Struct, frozen=True, omit_defaults=True):
    """One line of `qoe.jsonl`: a media element, or one stream of a call, at one moment."""

    time_s: float
    event: str
    """`sample`, a media event such as `waiting`, or a stream's `send` or `receive`."""
    media: str
    """Tells apart the media elements of a run."""
    position_s: float
    buffer_s: float
    width: int
    height: int
    frames: int
    dropped_frames: int
    paused: bool
    bitrate_bps: float | None = None
    """Since the last sample: what an element decoded, or what a stream carried."""
    kind: str | None = None
    """`audio` or `video`. Only streams have this and the rest. Counts are since the last sample."""
    packets: int | None = None
    packets_lost: int | None = None
    freezes: int | None = None
    frozen_s: float | None = None
    jitter_ms: float | None = None
    rtt_ms: float | None = None


class Extract(Struct, frozen=True):
    """One line of `extracted.jsonl`: what one extraction read from one page."""

    name: str
    url: str
    time_s: float
    rows: tuple[dict[str, str], ...]


class RunResult(Struct, frozen=True, kw_only=True):
    """How a run ended, with every secret already masked."""

    outcome: Outcome
    reason: str
    start_s: float
    end_s: float
    path: tuple[str, ...] = ()
    state: str | None = None
    step: int | None = None
    """Where it ended, if that was in a state; steps count from 1."""
    watched_s: float = 0.0
    events: tuple[Event, ...] = ()
    requests: tuple[Request, ...] = ()
    qoe: tuple[QoeSample, ...] = ()
    extracts: tuple[Extract, ...] = ()
    browser_version: str = ""
    attachments: dict[str, bytes] = {}
    """Further files for the trace by relative name, such as `page.json` and `page.png`."""
