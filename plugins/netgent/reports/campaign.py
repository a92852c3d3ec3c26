"""The page of a campaign, or of any other set of runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from netgent.campaigns.summary import Summary
from netgent.datasets.splits import natural_order
from netgent.reports.pages import page
from netgent.reports.plots import stacked_bars
from netgent.states.run import Outcome
from netgent.traces.manifest import Manifest

_FATES = ("valid", "drifted", "failed otherwise", "completed, not valid")
_FAILURES = 20


def campaign_page(title: str, runs: Sequence[Manifest], summaries: Sequence[Summary]) -> str:
    """`summaries` has one for each period, and says how many runs were wanted."""
    cells: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    days: dict[str, Counter[str]] = defaultdict(Counter)
    for summary in summaries:
        for cell in summary.cells:
            cells[cell.workflow, cell.version, cell.condition]["wanted"] += cell.wanted
    failures: dict[tuple[str, str], list[Manifest]] = defaultdict(list)
    runs = [run for run in runs if run.run_id == run.party]
    for run in sorted(runs, key=lambda run: run.start_s):
        cells[run.workflow, run.app_version, run.condition.name][_fate(run)] += 1
        days[run.date][_fate(run)] += 1
        if not run.valid:
            failed = next(check.name for check in run.checks if not check.passed)
            failures[run.workflow, run.outcome if failed == "outcome" else failed].append(run)
    return page(
        "campaign",
        title=title,
        runs=runs,
        fates=_FATES,
        cells=sorted(cells.items(), key=lambda item: [*map(natural_order, item[0])]),
        days=stacked_bars("Runs on each day (UTC)", days, _FATES) if days else None,
        failures=sorted(failures.items(), key=lambda item: -len(item[1]))[:_FAILURES],
        repairs=[(s.period, each) for s in summaries for each in s.changes if each.repaired],
    )


def _fate(run: Manifest) -> str:
    valid, drifted, failed, invalid = _FATES
    by_outcome = {Outcome.COMPLETED: invalid, Outcome.DRIFTED: drifted}
    return valid if run.valid else by_outcome.get(run.outcome, failed)
