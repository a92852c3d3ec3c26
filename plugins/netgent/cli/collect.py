"""`netgent collect`: what a collection DAG does, with no scheduler."""

from typing import TYPE_CHECKING

import click
import msgspec
from click.core import ParameterSource

from netgent.cli._output import printable
from netgent.cli.options import batch_options, finish, job_options, say
from netgent.errors import InputError
from netgent.pipeline.jobs import Batch, Job
from netgent.settings import Settings

if TYPE_CHECKING:
    from netgent.pipeline.collect import Collection
    from netgent.pipeline.ledger import Ledger


@click.command("collect")
@job_options
@batch_options
@click.option(
    "--period",
    metavar="NAME",
    help="Runs already made in this period count. For a campaign, today's date in UTC by default.",
)
@click.option("--dry-run", is_flag=True, help="Show the cells and what they lack, and run nothing.")
def command(job: Job, batch: Batch, as_json: bool, period: str | None, dry_run: bool) -> None:
    """Synthesize where needed, replay and extract features.

    WORKFLOW is a workflow file or a campaign file. Options take the place of a campaign's own
    settings, and --runs is for each cell.
    """
    from netgent.campaigns.tables import summary_text
    from netgent.pipeline.campaigns import summarize_plan
    from netgent.pipeline.vacancies import raise_bad_input

    settings = Settings.from_env()
    ledger = _ledger(job, batch, period, settings)
    plan = ledger.plan
    for warning in plan.warnings:
        say(warning)
    if dry_run:
        summary = summarize_plan(ledger)
        missing = len(plan.cells) * plan.runs_per_cell - len(summary.traces)
        text = f"{summary_text(summary)}\n{missing:,} runs to make in the period {plan.period}."
        click.echo(msgspec.json.encode(summary) if as_json else text)
    else:
        report = _collect(ledger, settings, batch.parallel)
        if len(plan.cells) > 1:
            say(f"{summary_text(summarize_plan(ledger))}\nReport: {report.page}")
        raise_bad_input(ledger, plan.targets)
    if plan.problems:
        raise InputError("\n".join(plan.problems))
    if not dry_run:
        finish(report, as_json)


def _ledger(job: Job, batch: Batch, period: str | None, settings: Settings) -> "Ledger":
    from netgent.campaigns.file import RunOptions
    from netgent.pipeline.campaigns import Overrides, plan_file
    from netgent.pipeline.ledger import Ledger
    from netgent.traces.store import open_store

    def given(option: str) -> bool:
        return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT

    overrides = Overrides(
        params=job.params,
        app_version=job.app_version if given("app_version") else None,
        runs=batch.runs if given("runs") else None,
        condition=batch.condition if given("condition") else None,
        options=RunOptions(
            pace=batch.pace,
            timeout_s=job.timeout_s,
            capture=batch.capture,
            payloads=batch.payloads,
            keep=batch.keep,
            headed=job.headed,
            first_seed=batch.seed,
        ),
    )
    return Ledger(open_store(settings.store), plan_file(job.workflow, overrides, period))


def _collect(ledger: "Ledger", settings: Settings, parallel: int) -> "Collection":
    from rich import progress
    from rich.console import Console

    from netgent.pipeline.collect import collect
    from netgent.pipeline.vacancies import vacancies

    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task("runs", total=len(vacancies(ledger)))

        def tell(line: str) -> None:
            console.print(printable(line))

        return collect(ledger, settings, parallel, tell, lambda: bar.advance(task))
