"""`netgent init`: a project to start from."""

from pathlib import Path

import click


@click.command("init")
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Copy the DAGs, example workflows and campaigns into FOLDER."""
    from netgent.campaigns.project import copy_example_project

    copy_example_project(folder)
    click.echo(
        f"Made a project in {folder.absolute()}. From there:\n"
        "  include/workflows/   write what the browser should do\n"
        "  include/campaigns/   say how many runs you want, and when\n"
        "  netgent airflow up   run the campaigns on their schedules"
    )
