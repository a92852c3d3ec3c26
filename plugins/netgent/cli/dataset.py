"""`netgent dataset`: traces to a dataset."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from netgent.cli._output import echo_table
from netgent.cli._selection import selecting
from netgent.settings import Settings


@click.command("dataset")
@click.argument("existing", metavar="[DATASET]", required=False)
@click.option("--name", default="default", show_default=True)
@selecting
@click.option(
    "--label",
    default="workflow",
    show_default=True,
    help="app, workflow, category, version, condition, date, state, action, quality, playback, "
    "or a column of a campaign's inputs.",
)
@click.option("--rows", type=click.Choice(["flows", "windows"]), help="What one row stands for.")
@click.option("--split", default="run", show_default=True, help="run, day, version or condition.")
@click.option("--test-share", default=0.25, show_default=True)
@click.option("--hold-out", multiple=True, help="A run, day, version or condition to test on.")
@click.option(
    "--keep", multiple=True, help="Also as inputs: addresses, ports, names, handshake or times."
)
@click.option("--mix-links", is_flag=True, help="Allow traces of several kinds of link.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--export", type=click.Choice(["parquet", "csv", "numpy", "pcap"]))
@click.option("--out", type=click.Path(path_type=Path), help="A new folder for the export.")
def command(existing: str | None, export: str | None, out: Path | None, **recipe: Any) -> None:
    """Build a dataset of valid traces, audit it, and print its URI.

    With a DATASET, given by name or URI, show or export that one instead.
    """
    from netgent.datasets.recipe import Recipe
    from netgent.datasets.stored import load_dataset
    from netgent.pipeline.datasets import build_dataset, dataset_uri, export_dataset
    from netgent.traces.store import open_store

    if bool(export) != bool(out):
        raise click.UsageError("--export and --out go together.")
    settings, context = Settings.from_env(), click.get_current_context()
    if existing is None:
        uri = build_dataset(settings, Recipe(**recipe))
    else:
        options = context.params.keys() - {"existing", "export", "out"}
        if any(context.get_parameter_source(o) is not ParameterSource.DEFAULT for o in options):
            raise click.UsageError(
                f'A dataset never changes. To build one, use --name "{existing}".'
            )
        uri = dataset_uri(open_store(settings.store), existing)
    dataset = load_dataset(uri)
    counts = [
        (c.name, c.train_rows, c.test_rows, c.train_runs, c.test_runs)
        for c in dataset.audit.classes
    ]
    heading = ("CLASS", "TRAINING ROWS", "TEST ROWS", "TRAINING RUNS", "TEST RUNS")
    echo_table([heading, *counts], err=True)
    remarks = [("Left out:", f"{count:,} {why}") for why, count in dataset.left_out.items()]
    remarks += [("Note:", note) for note in dataset.audit.notes]
    echo_table(remarks + [("LEAK:", leak) for leak in dataset.audit.leaks], err=True)
    if export and out:
        export_dataset(settings, uri, export, out)
        click.echo(f"Exported to {out}", err=True)
    click.echo(uri)
