"""What has happened so far in a period, and what follows from it."""

from msgspec import Struct

from netgent.states.run import Outcome

MOST_FAILURES_IN_A_ROW = 3
_REFUSALS = (Outcome.FAILED, Outcome.BLOCKED)


class Attempt(Struct, frozen=True, kw_only=True):
    plan: str
    start_s: float
    outcome: Outcome | None = None
    """None from just before the run until its result is known."""
    valid: bool = False
    uri: str | None = None
    path: tuple[str, ...] = ()
    reason: str = ""


class SlotRecord(Struct, frozen=True):
    attempts: tuple[Attempt, ...] = ()
    format: int = 1

    @property
    def last(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def filled(self) -> bool:
        return bool(self.last and self.last.valid)

    @property
    def failures(self) -> int:
        """Runs that were cut off do not count: they say nothing about the site."""
        return sum(attempt.outcome is not None and not attempt.valid for attempt in self.attempts)

    def outcome_in(self, plan: str) -> Outcome | None:
        return self.last.outcome if self.last and self.last.plan == plan else None


class Streak(Struct, frozen=True):
    """The failures in a row of one target and account. Enough of them stop its runs."""

    failures: int = 0
    final: bool = False
    """Whether a stop lasts beyond this round, since going on could get an account locked."""
    reason: str = ""
    bad_input: bool = False
    format: int = 1

    @property
    def stopped(self) -> bool:
        return self.failures >= MOST_FAILURES_IN_A_ROW

    def after(self, outcome: Outcome, reason: str) -> "Streak":
        failures = MOST_FAILURES_IN_A_ROW if outcome is Outcome.BLOCKED else self.failures + 1
        return Streak(failures, is_refusal(outcome), f"{outcome}: {reason}")


def stop(reason: str, *, final: bool, bad_input: bool = False) -> Streak:
    return Streak(MOST_FAILURES_IN_A_ROW, final, reason, bad_input)


def is_refusal(outcome: Outcome) -> bool:
    return outcome in _REFUSALS
