"""What a plan still lacks. Asking loads no browser."""

from collections.abc import Iterable
from dataclasses import dataclass

from netgent.campaigns.file import Lane
from netgent.campaigns.inputs import Row
from netgent.campaigns.plan import Slot, Target
from netgent.campaigns.records import SlotRecord
from netgent.errors import InputError
from netgent.pipeline.ledger import Ledger
from netgent.states.run import Outcome


@dataclass(frozen=True)
class Vacancy:
    slot: Slot
    row: Row
    drifted: bool


def vacancies(ledger: Ledger, lane: Lane | None = None) -> list[Vacancy]:
    """The empty slots that have not been given up, interleaved."""
    plan = ledger.plan
    slots = [slot for slot in plan.slots() if lane in (None, slot.cell.target.lane)]
    records = ledger.records(slots)
    given_up = {
        key
        for target in plan.targets
        for key, streak in ledger.streaks(target).items()
        if streak.stopped and streak.final
    }
    found = []
    for slot in slots:
        record = records.get(slot.id, SlotRecord())
        outcome = record.outcome_in(plan.id)
        if record.filled or not (plan.refill_failures or outcome in (None, Outcome.DRIFTED)):
            continue
        row = plan.row(slot, record.failures)
        if not given_up or ledger.streak_key(slot.cell.target, row) not in given_up:
            found.append(Vacancy(slot, row, outcome is Outcome.DRIFTED))
    return found


def raise_bad_input(ledger: Ledger, targets: Iterable[Target]) -> None:
    """Raises what was put off so that the other targets could go on."""
    streaks = [streak for target in targets for streak in ledger.streaks(target).values()]
    if reasons := dict.fromkeys(streak.reason for streak in streaks if streak.bad_input):
        raise InputError("\n".join(reasons))
