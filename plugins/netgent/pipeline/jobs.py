"""What the pipeline's verbs take and return."""

from pathlib import Path

from msgspec import Struct

from netgent.network.conditions import Condition
from netgent.network.link import Payloads
from netgent.states.run import Outcome, PaceName
from netgent.traces.manifest import Extra


class Job(Struct, frozen=True):
    """One workflow, pointed at one version of its app."""

    workflow: Path
    params: dict[str, str] = {}
    app_version: str = "live"
    timeout_s: float | None = None
    """The deadline of each run. By default, ten minutes more than the workflow's own waits."""
    headed: bool = False


class Batch(Struct, frozen=True):
    """How often to replay a job, and how."""

    runs: int = 1
    parallel: int = 1
    condition: Condition = Condition()
    capture: bool = True
    pace: PaceName | None = None
    """By default `human` when capturing, and `none` otherwise."""
    seed: int | None = None
    """The first run's seed; each further run adds one. Random by default."""
    payloads: Payloads = "encrypted"
    keep: tuple[Extra, ...] = ()
    labels: dict[str, str] = {}
    """Kept in each manifest, such as the campaign and the batch that asked for the run."""


class RunReport(Struct, frozen=True):
    outcome: Outcome
    valid: bool
    path: tuple[str, ...]
    uri: str | None
    """The trace's folder. The runs of synthesis leave no trace."""
    reason: str = ""
    participants: tuple[str, ...] = ()
    """The traces of the other participants."""


class Report(Struct, frozen=True, kw_only=True):
    """What `--json` prints."""

    outcome: Outcome
    reason: str = ""
    synthesized: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    model_calls: int = 0
    tokens: int = 0
    tokens_by_state: dict[str, int] = {}
    program: str | None = None
    """The URI of the program that was frozen or replayed."""
    runs: tuple[RunReport, ...] = ()
    features: tuple[str, ...] = ()
    ok: bool
    """Whether all that was asked for was done: exit status 0."""
