"""`netgent lab`: local sites to try workflows on."""

import shlex
import signal
from concurrent.futures import ThreadPoolExecutor

import click

from netgent.settings import Settings


@click.group("lab")
def command() -> None:
    """Run local sites to try workflows on."""


@command.command("list")
def list_apps() -> None:
    """List the apps and their versions. The last version is the default."""
    from netgent.lab.registry import APPS

    for name, app in APPS.items():
        click.echo(f"{name:<15}{', '.join(app.versions)}")


@command.command()
@click.argument("names", metavar="[APP[@VERSION]]...", nargs=-1)
def install(names: tuple[str, ...]) -> None:
    """Install apps ahead of use. With no APP, install every version of them all."""
    from netgent.lab.registry import APPS, find_app

    everything = [f"{name}@{version}" for name, app in APPS.items() for version in app.versions]

    def install_one(entry: str) -> str:
        name, _, wanted = entry.partition("@")
        app, version = find_app(name, wanted or None)
        app.install(version)
        return f"{name} {version} is installed"

    with ThreadPoolExecutor(3) as pool:
        for news in pool.map(install_one, names or everything):
            click.echo(news, err=True)


@command.command()
@click.argument("name", metavar="APP")
@click.option("--version", help="One of those in `netgent lab list`.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port on 127.0.0.1.")
def up(name: str, version: str | None, port: int | None) -> None:
    """Serve APP on loopback until Ctrl-C, installing it first if need be."""
    from netgent.lab.processes import until_interrupted
    from netgent.lab.registry import find_app

    app, version = find_app(name, version)
    home = Settings.from_env().home
    click.echo(f"Starting {name} {version}", err=True)
    with until_interrupted(), app.start(home, version, port) as running:
        click.echo(f"# Runs with NETGENT_HOME={home} reach it at {running.start_url}")
        for variable, value in running.secrets.items():
            click.echo(f"export {variable}={shlex.quote(value)}")
        signal.pause()
