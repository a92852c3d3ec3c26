"""`netgent demo`: the whole pipeline on the lab's streaming site."""

import signal
import time
from contextlib import suppress

import click

from netgent.errors import InputError
from netgent.settings import Settings


@click.command("demo")
@click.option("--keep", is_flag=True, help="Leave Airflow up afterwards, until Ctrl-C.")
def command(keep: bool) -> None:
    """Collect traces of a local streaming site under Airflow, and train a model on them."""
    from netgent.airflow.demo import run_demo
    from netgent.pipeline.doctor import examine

    started = time.monotonic()

    def progress(line: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        click.echo(f"{minutes}:{seconds:02} {line}", err=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    home = Settings.from_env().home
    findings = examine(Settings.from_env({"NETGENT_HOME": str(home)}))
    if missing := [f"{f.subject}: {f.detail}" for f in findings if f.required and not f.ok]:
        raise InputError("\n".join(missing))
    with run_demo(home, progress) as demo:
        click.echo(f"\n{demo.findings}\n")
        for name, place in demo.places.items():
            click.echo(f"{name + ':':<17}{place}")
        if keep:
            click.echo(f"\nAirflow stays at {demo.airflow.url} until Ctrl-C.")
            with suppress(KeyboardInterrupt):
                demo.airflow.stay()
