import click

from netgent.cli.options import finish, job_options, say
from netgent.pipeline.jobs import Job
from netgent.settings import Settings


@click.command()
@job_options
def command(job: Job, as_json: bool) -> None:
    """Make or repair WORKFLOW's states on the live site, prove them, and freeze a program."""
    from netgent.pipeline.synthesize import synthesize

    finish(synthesize(job, Settings.from_env(), say), as_json)
