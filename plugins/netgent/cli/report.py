"""`netgent report`: a self-contained HTML page."""

from pathlib import Path

import click

from netgent.settings import Settings


@click.command("report")
@click.argument("subject", required=False)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. By default the page goes into the store.",
)
def command(subject: str | None, out: Path | None) -> None:
    """Write an HTML page, and print where it is.

    SUBJECT is a run's id, a campaign's name, or the URI of a trace, dataset or model. Without one,
    the page covers all runs.
    """
    from netgent.pipeline.report import write_report

    click.echo(write_report(Settings.from_env(), subject, out))
