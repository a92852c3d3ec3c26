"""`netgent doctor`: what is missing, and how to get it."""

import textwrap

import click

from netgent.errors import InputError
from netgent.settings import Settings


@click.command("doctor")
def command() -> None:
    """Check that this machine can capture traces."""
    from netgent.pipeline.doctor import examine

    missing = []
    for finding in examine(Settings.from_env()):
        verdict = "ok" if finding.ok else "MISSING" if finding.required else "optional"
        detail = textwrap.indent(finding.detail, " " * 22).lstrip()
        click.echo(f"{verdict:<9}{finding.subject:<13}{detail}")
        if finding.required and not finding.ok:
            missing.append(finding.subject)
    if missing:
        raise InputError(f"Not ready: {', '.join(missing)}. The lines above say what to do.")
