"""`netgent runs`: the traces in the store."""

import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from netgent.cli._output import echo_table
from netgent.cli._selection import selecting
from netgent.settings import Settings

if TYPE_CHECKING:
    from netgent.traces.catalog import Selection
    from netgent.traces.manifest import Manifest


@click.command("runs")
@click.argument("name", metavar="[RUN]", required=False)
@selecting
@click.option("--valid/--invalid", default=None, help="Only the valid runs, or only the others.")
@click.option("--json", "as_json", is_flag=True, help="Print the manifests.")
def command(name: str | None, selection: "Selection", valid: bool | None, as_json: bool) -> None:
    """List the traces, and say why one is not valid.

    With a RUN, given by id or URI, show its checks and verify its files against their hashes. The
    exit status is then 1 unless it is valid and whole.
    """
    import msgspec

    from netgent.pipeline.runs import damaged_files, find_run, list_runs
    from netgent.traces.store import open_store

    settings = Settings.from_env()
    store = open_store(settings.store)

    def document(run: "Manifest") -> dict[str, object]:
        return {"uri": store.uri(run.key), **msgspec.structs.asdict(run)}

    if name is not None:
        run = find_run(store, name)
        damage = damaged_files(store, run)
        sound = run.valid and not damage
        if as_json:
            click.echo(msgspec.json.encode(document(run) | {"valid": sound, "damage": damage}))
        else:
            _show(run, store.uri(run.key), damage)
        sys.exit(0 if sound else 1)
    runs = [run for run in list_runs(settings, selection) if valid in (None, run.valid)]
    if as_json:
        click.echo(msgspec.json.encode({"runs": list(map(document, runs))}))
    elif runs:
        heading = ("RUN", "STARTED (UTC)", "WORKFLOW", "VERSION", "CONDITION", "PACKETS", "VALID")
        echo_table([heading, *map(_row, runs)])
    else:
        click.echo(f"No such traces in {store.root}.", err=True)


def _row(run: "Manifest") -> tuple[str, ...]:
    return (
        run.run_id,
        f"{datetime.fromtimestamp(run.start_s, UTC):%F %T}",
        *(run.workflow, run.app_version, run.condition.name),
        f"{run.capture.packets:,}" if run.capture else "-",
        "yes" if run.valid else f"no: {run.problems[0].splitlines()[0]}",
    )


def _show(run: "Manifest", uri: str, damage: list[str]) -> None:
    echo_table(
        [
            ("trace", uri),
            ("workflow", f"{run.workflow} on {run.app} {run.app_version}"),
            ("condition", run.condition.name + (f" ({run.link.kind} link)" if run.link else "")),
            ("path", " > ".join(run.path)),
            ("lasted", f"{run.end_s - run.start_s:.1f} s"),
            ("valid", "yes" if run.valid and not damage else "no"),
        ]
    )
    click.echo()
    checks = [("ok" if c.passed else "FAILED", c.name, c.detail) for c in run.checks]
    files = [("FAILED", "files", problem) for problem in damage]
    echo_table(checks + (files or [("ok", "files", f"all {len(run.files)} match their hashes")]))
