"""The options and the output that `synthesize`, `replay` and `collect` share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import click
import msgspec

from netgent.cli._output import echo
from netgent.network.conditions import Condition, parse_condition
from netgent.pipeline.jobs import Batch, Job, Report
from netgent.traces.manifest import EXTRAS
from netgent.workflow.durations import LONGEST_RUN_S

Command = Callable[..., Any]
MOST_RUNS, MOST_AT_ONCE = 100_000, 256


def say(message: str) -> None:
    echo(message, err=True)


def _params(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := next((pair for pair in pairs if "=" not in pair), None):
        raise click.BadParameter(f'"{bad}" should be NAME=VALUE.')
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


def _label(_: click.Context, __: click.Parameter, label: str) -> str:
    if not label.strip():
        raise click.BadParameter("it is empty. Give a label such as 4.2.")
    return label.strip()


def job_options(command: Command) -> Command:
    @click.argument("workflow", type=click.Path(path_type=Path))
    @click.option(
        "--set",
        "params",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_params,
        help="Set a parameter.",
    )
    @click.option(
        "--app-version", default="live", metavar="LABEL", callback=_label, help="The app's version."
    )
    @click.option(
        "--timeout",
        type=click.FloatRange(0, LONGEST_RUN_S, min_open=True),
        metavar="SECONDS",
        help="The deadline of each run. By default, ten minutes more than its own waits.",
    )
    @click.option("--headed", is_flag=True, help="Show the browser.")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
    @functools.wraps(command)
    def with_job(
        workflow: Path,
        params: dict[str, str],
        app_version: str,
        timeout: float | None,
        headed: bool,
        **rest: Any,
    ) -> Any:
        return command(job=Job(workflow, params, app_version, timeout, headed), **rest)

    return with_job


def batch_options(command: Command) -> Command:
    @click.option(
        "--runs", type=click.IntRange(1, MOST_RUNS), default=1, metavar="N", help="How many runs."
    )
    @click.option(
        "--parallel",
        type=click.IntRange(1, MOST_AT_ONCE),
        default=1,
        metavar="N",
        help="How many at once.",
    )
    @click.option(
        "--condition",
        metavar="LINK",
        help="A preset such as dsl, or down=8Mbit,up=1Mbit,rtt=40ms,loss=0.5%.",
    )
    @click.option(
        "--pace", type=click.Choice(["human", "none"]), help="By default, human when capturing."
    )
    @click.option(
        "--seed", type=click.IntRange(0, 2**53), metavar="N", help="The first run's seed."
    )
    @click.option("--no-capture", is_flag=True, help="Capture no packets.")
    @click.option(
        "--payloads",
        type=click.Choice(["encrypted", "all", "headers"]),
        default="encrypted",
        help="Which payloads a capture keeps. `all` stores cleartext, secrets included.",
    )
    @click.option(
        "--keep",
        type=click.Choice(list(EXTRAS)),
        multiple=True,
        help="Also keep this in each trace. TLS keys and HAR give away the session.",
    )
    @functools.wraps(command)
    def with_batch(condition: str | None, no_capture: bool, **rest: Any) -> Any:
        shared = {name: rest.pop(name) for name in Batch.__struct_fields__ if name in rest}
        link = Condition() if condition is None else parse_condition(condition)
        return command(batch=Batch(condition=link, capture=not no_capture, **shared), **rest)

    return with_batch


def finish(report: Report, as_json: bool) -> NoReturn:
    if report.reason:
        say(report.reason)
    if as_json:
        click.echo(msgspec.json.encode(report))
    else:
        for label in ("synthesized", "repaired"):
            if names := getattr(report, label):
                click.echo(f"{label.capitalize()}: {', '.join(names)}")
        if report.model_calls:
            click.echo(f"Model: {report.model_calls} calls, {report.tokens:,} tokens")
        traces = [run for run in report.runs if run.uri]
        for run in traces:
            click.echo(f"{run.outcome}, {'valid' if run.valid else 'not valid'}: {run.uri}")
            for uri in run.participants:
                click.echo(f"  with {uri}")
        for uri in report.features[:10]:
            click.echo(f"Features: {uri}")
        valid = f" ({sum(run.valid for run in traces)} of {len(report.runs)} runs valid)"
        click.echo(f"Outcome: {report.outcome}{valid * bool(traces)}")
    raise SystemExit(0 if report.ok else 1)
