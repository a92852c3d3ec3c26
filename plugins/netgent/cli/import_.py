"""`netgent import`: a way in for users of the original NetGent."""

from pathlib import Path

import click
import msgspec

from netgent.cli.options import say
from netgent.settings import Settings

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("import")
@click.argument("file", type=_FILE)
@click.option("--out", type=_FILE, required=True, metavar="WORKFLOW", help="The file to write.")
@click.option("--force", is_flag=True, help="Replace a file that is there.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(file: Path, out: Path, force: bool, as_json: bool) -> None:
    """Convert a prompts, result or registry FILE of the original NetGent to a workflow."""
    from netgent.pipeline.importing import import_original

    imported = import_original(file, out, Settings.from_env(), force=force)
    for note in imported.notes:
        say(note)
    for sentence in imported.unread:
        say(f"This needs a model, or simpler words: {sentence}")
    if as_json:
        click.echo(msgspec.json.encode(imported))
        return
    click.echo(f"Wrote {out}, with {len(imported.seeded)} of its states ready to replay.")
    needs = [f"export {name}=..." for name in imported.secrets]
    sets = "".join(f" --set {name}=..." for name in imported.params)
    click.echo("\n  ".join(["To collect from it:", *needs, f"netgent collect {out}{sets}"]))
