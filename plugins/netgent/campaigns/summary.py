"""How far a plan has got: each cell against its quota, and which states changed where."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from netgent.campaigns.plan import Plan
from netgent.campaigns.records import SlotRecord


class CellSummary(Struct, frozen=True, kw_only=True):
    workflow: str
    version: str
    condition: str
    wanted: int
    valid: int
    new: int
    """Those of the valid runs that this call made."""
    discarded: dict[str, int]
    """Runs that count for nothing, by outcome."""
    reason: str
    """Why it is short, if it is."""

    def __str__(self) -> str:
        return f"{self.workflow} ({self.version}, {self.condition})"


class StateChanges(Struct, frozen=True):
    workflow: str
    version: str
    synthesized: tuple[str, ...]
    repaired: tuple[str, ...]


class Summary(Struct, frozen=True, kw_only=True):
    format: int = 1
    campaign: str
    period: str
    label: str
    split: str
    cells: tuple[CellSummary, ...]
    changes: tuple[StateChanges, ...]
    problems: tuple[str, ...]
    traces: tuple[str, ...]
    """The URI of each valid run."""

    @property
    def shortfalls(self) -> list[str]:
        short = [cell for cell in self.cells if cell.valid < cell.wanted]
        lines = [f"{cell} has {cell.valid} of {cell.wanted} runs. {cell.reason}" for cell in short]
        return [*self.problems, *map(str.strip, lines)]


def summarize(
    plan: Plan,
    records: Mapping[str, SlotRecord],
    changes: Sequence[StateChanges],
    stops: Mapping[str, str],
) -> Summary:
    """`records` is by slot, and `stops` gives the reason for each target that was stopped."""
    by_cell: dict[str, list[SlotRecord]] = defaultdict(list)
    for slot in plan.slots():
        if record := records.get(slot.id):
            by_cell[slot.cell.id].append(record)
    cells, traces = [], []
    for cell in plan.cells:
        attempts = [attempt for record in by_cell[cell.id] for attempt in record.attempts]
        valid = [record.attempts[-1] for record in by_cell[cell.id] if record.filled]
        lost = [attempt for attempt in attempts if not attempt.valid]
        last = max(lost, key=lambda attempt: attempt.start_s, default=None)
        reason = stops.get(cell.target.id) or (last.reason if last else "")
        traces += [attempt.uri for attempt in valid if attempt.uri]
        cells.append(
            CellSummary(
                workflow=cell.target.workflow,
                version=cell.target.version,
                condition=cell.condition.name,
                wanted=plan.runs_per_cell,
                valid=len(valid),
                new=sum(attempt.plan == plan.id for attempt in valid),
                discarded=dict(Counter(_fate(attempt.outcome) for attempt in lost)),
                reason=reason if len(valid) < plan.runs_per_cell else "",
            )
        )
    return Summary(
        campaign=plan.campaign,
        period=plan.period,
        label=plan.label,
        split=plan.split,
        cells=tuple(cells),
        changes=tuple(changes),
        problems=plan.problems,
        traces=tuple(traces),
    )


def _fate(outcome: str | None) -> str:
    return {None: "cut off", "completed": "invalid"}.get(outcome, str(outcome))
