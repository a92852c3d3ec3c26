"""A whole plan in one process: what a collection DAG does, with no scheduler."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from netgent.campaigns.plan import Slot
from netgent.campaigns.records import Attempt
from netgent.campaigns.summary import CellSummary, Summary
from netgent.pipeline.campaigns import distinct, publish
from netgent.pipeline.jobs import Report, RunReport
from netgent.pipeline.ledger import Ledger, Synthesis
from netgent.pipeline.rounds import Round
from netgent.pipeline.vacancies import vacancies
from netgent.settings import Settings
from netgent.states.run import Outcome


class Collection(Report, frozen=True, kw_only=True):
    """`runs` holds the last attempt that this call made at each slot."""

    replaced: tuple[RunReport, ...]
    """Earlier attempts, which went wrong and were made again."""
    cells: tuple[CellSummary, ...]
    page: str


def collect(
    ledger: Ledger,
    settings: Settings,
    parallel: int,
    progress: Callable[[str], None],
    on_filled: Callable[[], None],
) -> Collection:
    ledger.save_plan()
    cancelled = threading.Event()
    round_ = Round(ledger, settings, progress, cancelled=cancelled)

    def fill(slot: Slot) -> None:
        if (run := round_.fill(slot)) and run.valid:
            on_filled()

    syntheses: list[Synthesis] = []
    for number in range(1, ledger.plan.rounds + 1):
        if not vacancies(ledger):
            break
        syntheses += round_.prepare(number)
        _each(fill, round_.due(), parallel, cancelled)
    summary, _ = publish(ledger)
    return _report(ledger, summary, syntheses, _features(ledger, summary, settings))


def _each(
    work: Callable[[Slot], None], slots: Sequence[Slot], parallel: int, cancelled: threading.Event
) -> None:
    if parallel == 1:
        # In this thread, where Ctrl-C also ends a wait for a lease.
        for slot in slots:
            work(slot)
        return
    with ThreadPoolExecutor(parallel) as pool:
        try:
            list(pool.map(work, slots))
        except BaseException:
            cancelled.set()
            raise


def _features(ledger: Ledger, summary: Summary, settings: Settings) -> tuple[str, ...]:
    from netgent.pipeline.features import extract_features  # Polars is slow to import.

    if not (ledger.plan.options.capture and summary.traces):
        return ()
    return tuple(extract_features(settings, summary.traces))


def _report(
    ledger: Ledger, summary: Summary, syntheses: list[Synthesis], features: tuple[str, ...]
) -> Collection:
    plan = ledger.plan
    made = [
        [_run(each) for each in record.attempts if each.plan == plan.id and each.outcome]
        for record in ledger.records(list(plan.slots())).values()
    ]
    runs = tuple(attempts[-1] for attempts in made if attempts)
    latest = {synthesis.target: synthesis for synthesis in syntheses}.values()
    failures = [
        *(synthesis.outcome for synthesis in latest if not synthesis.ok),
        *(run.outcome for run in runs if not run.valid),
        Outcome.FAILED,
    ]
    programs = {synthesis.program for synthesis in latest}
    return Collection(
        ok=not summary.shortfalls,
        outcome=failures[0] if summary.shortfalls else Outcome.COMPLETED,
        reason="\n".join(summary.shortfalls),
        synthesized=distinct(synthesis.synthesized for synthesis in syntheses),
        repaired=distinct(synthesis.repaired for synthesis in syntheses),
        model_calls=sum(synthesis.model_calls for synthesis in syntheses),
        tokens=sum(synthesis.tokens for synthesis in syntheses),
        tokens_by_state=sum((Counter(each.tokens_by_state) for each in syntheses), Counter()),
        program=programs.pop() if len(programs) == 1 else None,
        runs=runs,
        replaced=tuple(run for attempts in made for run in attempts[:-1]),
        features=features,
        cells=summary.cells,
        page=ledger.store.uri(ledger.page_key),
    )


def _run(attempt: Attempt) -> RunReport:
    outcome = attempt.outcome or Outcome.CRASHED
    return RunReport(outcome, attempt.valid, attempt.path, attempt.uri, attempt.reason)
