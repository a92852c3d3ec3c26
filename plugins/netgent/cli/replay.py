import click

from netgent.cli.options import batch_options, finish, job_options, say
from netgent.pipeline.jobs import Batch, Job
from netgent.settings import Settings


@click.command()
@job_options
@batch_options
def command(job: Job, batch: Batch, as_json: bool) -> None:
    """Replay WORKFLOW's current program with no model, and store a trace of each run."""
    from netgent.pipeline.replay import replay

    finish(replay(job, batch, Settings.from_env(), say), as_json)
