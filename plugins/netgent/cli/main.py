"""The `netgent` command. Each subcommand is the module of its name, loaded only when called."""

import importlib
import keyword
import signal
import sys

import click

from netgent.cli._output import echo
from netgent.errors import InputError, NetgentError

_COMMANDS = {
    "compile": "Check a workflow and show how it was read.",
    "synthesize": "Make or repair a workflow's states, and freeze a program.",
    "replay": "Replay a workflow's program, and store traces.",
    "collect": "Synthesize, replay and extract features, for a workflow or a campaign.",
    "features": "Write a table of the flows in capture files.",
    "dataset": "Build a dataset from valid traces.",
    "train": "Train a baseline model on a dataset.",
    "report": "Write an HTML report of a run, a campaign or a model.",
    "runs": "List and show traces.",
    "states": "Inspect and manage stored states.",
    "login": "Sign in by hand once, for runs to start from.",
    "import": "Convert a file of the original NetGent to a workflow.",
    "init": "Start a project of your own.",
    "lab": "Run local sites to collect from.",
    "airflow": "Run a local Airflow.",
    "demo": "Show the whole pipeline on the lab.",
    "embeddings": "Fetch the local model that finds links by meaning.",
    "doctor": "Say what is missing, and how to get it.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = f"netgent.cli.{cmd_name}" + "_" * keyword.iskeyword(cmd_name)
        command: click.Command = importlib.import_module(module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (NetgentError, OSError) as error:
            echo(str(error), err=True)
            ctx.exit(2 if isinstance(error, InputError | OSError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="netgent")
def netgent() -> None:
    """Turns plain-language browser workflows into labelled packet traces."""


def main() -> None:
    # As an exception, a polite kill unwinds each run's browser, capture and network.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    netgent(prog_name="netgent")
