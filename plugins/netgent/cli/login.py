import os
import select
import sys

import click

from netgent.cli.options import job_options, say
from netgent.errors import InputError
from netgent.pipeline.jobs import Job
from netgent.settings import Settings


@click.command()
@job_options
@click.option("--forget", is_flag=True, help="Delete the saved login.")
def command(job: Job, forget: bool, **_: object) -> None:
    """Sign in to WORKFLOW's site by hand, once. Its runs then start signed in."""
    from netgent.pipeline.login import login
    from netgent.pipeline.stage import Stage

    settings = Settings.from_env()
    if forget:
        Stage(job, settings).login.unlink(missing_ok=True)
        return
    if not os.environ.get("DISPLAY"):
        raise InputError("Signing in needs a screen. Run this on a desktop, or through `ssh -X`.")
    say("Sign in in the browser that opens, then press Enter here.")
    path = login(job, settings, lambda: bool(select.select([sys.stdin], [], [], 0)[0]))
    click.echo(f"Saved to {path}. Keep it as you would a password.")
