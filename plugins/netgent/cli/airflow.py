"""`netgent airflow`: run the project's DAGs."""

from pathlib import Path

import click

from netgent.settings import Settings

_project = click.argument(
    "project", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


@click.group("airflow")
def command() -> None:
    """Run a project's DAGs. PROJECT is a folder that `netgent init` made, or this checkout."""


@command.command()
@_project
@click.option("--port", default=8080, show_default=True, type=click.IntRange(1, 65535))
def up(project: Path, port: int) -> None:
    """Run Airflow on this machine, on loopback only, until Ctrl-C."""
    from netgent.airflow.local import local_airflow
    from netgent.lab.processes import until_interrupted

    settings = Settings.from_env()
    # Airflow's processes run in another folder, where a relative path would mean another store.
    store = (
        settings.store if "://" in settings.store else Path(settings.store).expanduser().absolute()
    )
    click.echo("Starting Airflow", err=True)
    with (
        until_interrupted(),
        local_airflow(project, settings.home, port, {"NETGENT_STORE": str(store)}) as airflow,
    ):
        click.echo(f"Airflow is at {airflow.url}. {airflow.how_to_sign_in}")
        airflow.stay()


@command.command()
@_project
def apply(project: Path) -> None:
    """Put airflow_settings.yaml into the database of the Airflow that AIRFLOW_HOME names."""
    from netgent.airflow.apply import apply_settings

    apply_settings(project)
    click.echo("Applied the pools, connections and variables", err=True)
