from pathlib import Path

import click
import msgspec


def _print_schema(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from netgent.workflow.file import SCHEMA

        click.echo(msgspec.json.format(msgspec.json.encode(SCHEMA)))
        context.exit()


@click.command()
@click.argument("workflow", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the NFA as one JSON object.")
@click.option("--mermaid", is_flag=True, help="Print the NFA as a Mermaid diagram.")
@click.option(
    "--schema",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_schema,
    help="Print the JSON Schema of workflow files, for an editor.",
)
def command(workflow: Path, as_json: bool, mermaid: bool) -> None:
    """Check WORKFLOW, show how each sentence was read, and print its NFA."""
    from netgent.pipeline.compile import compile_workflow
    from netgent.workflow.drawing import as_mermaid, as_text

    compiled = compile_workflow(workflow)
    if as_json:
        setting, nfa = map(msgspec.to_builtins, (compiled.workflow.setting, compiled.nfa))
        click.echo(msgspec.json.encode(setting | nfa | {"unread": compiled.unread}))
    elif mermaid:
        click.echo(as_mermaid(compiled.nfa))
    else:
        for reading in compiled.readings:
            click.echo(f"{reading.sentence.line:>4}  {reading.sentence.text}")
            click.secho(f"      = {reading.meaning}", dim=True)
        click.echo(f"\n{as_text(compiled.nfa)}\n")
        unread = len(compiled.unread)
        advice = (
            f"{unread} of the sentences need a model: set NETGENT_MODEL, or say them more simply."
        )
        click.echo(advice if unread else "Every sentence was read, with no model.")
