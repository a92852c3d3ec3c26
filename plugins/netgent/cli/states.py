"""`netgent states`: the state repository, by hand."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import msgspec

from netgent.cli._output import echo
from netgent.errors import InputError
from netgent.repository import exchange
from netgent.repository.revisions import Repository, Revision, open_repository, prunable
from netgent.settings import Settings
from netgent.traces.refusals import refusals
from netgent.traces.store import open_store

_REFREEZE = "Run `netgent synthesize` to freeze a program with this change."
app_option = click.option("--app", help="Only this app's revisions.")


@contextmanager
def _repository() -> Iterator[Repository]:
    with open_repository(Settings.from_env().database_url) as repository:
        yield repository


def _standing(revision: Revision) -> str:
    proven = f"proven on {', '.join(sorted(revision.proofs))}" if revision.proofs else "provisional"
    return proven + ", pinned" * revision.pinned + ", retired" * revision.retired


@click.group()
def command() -> None:
    """Inspect and manage stored states. A REVISION is the start of its id."""


@command.command("list")
@app_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def list_(app: str | None, as_json: bool) -> None:
    """List revisions, oldest first within each state."""
    with _repository() as repository:
        found = sorted(repository.revisions(app), key=lambda r: (r.app, r.name, r.rule_key))
    if as_json:
        click.echo(msgspec.json.encode([{"id": r.id, **msgspec.to_builtins(r)} for r in found]))
        return
    for revision in found:
        day = time.strftime("%Y-%m-%d", time.gmtime(revision.made_s))
        echo(f"{revision.id[:10]}  {day}  {revision.app}: {revision.name} ({_standing(revision)})")
    if not found:
        echo("No states yet. `netgent synthesize` makes them.", err=True)


@command.command()
@click.argument("revision")
@app_option
def show(revision: str, app: str | None) -> None:
    """Show a revision's origin, detectors and actions."""
    with _repository() as repository:
        found = repository.find(revision, app)
    echo(f"{found.id}  {found.app}: {found.name} ({_standing(found)})")
    echo(f"Parent: {found.parent or 'none'}. Cause: {found.cause}.")
    echo(f"Means: {found.means}. Tokens: {found.tokens}.\n")
    echo("\n".join(exchange.summary(found)))


@command.command()
@click.argument("revision")
@click.argument("other", required=False)
@app_option
def diff(revision: str, other: str | None, app: str | None) -> None:
    """Show what changed from a revision's parent, or from REVISION to OTHER."""
    with _repository() as repository:
        new = repository.find(other or revision, app)
        if not (before := revision if other else new.parent):
            raise InputError(f"{new.id} has no parent. Give a second revision to compare it with.")
        old = repository.find(before, app or new.app)
    echo("\n".join(exchange.difference(old, new)) or "They do the same.")


@command.command()
@click.argument("revision")
@click.option("--off", is_flag=True, help="Take the pin away.")
@app_option
def pin(revision: str, off: bool, app: str | None) -> None:
    """Use only this revision for its rule, and never repair it."""
    with _repository() as repository:
        repository.pin(repository.find(revision, app), pinned=not off)
    echo(f"{'Unpinned' if off else 'Pinned'}. {_REFREEZE}")


@command.command()
@click.argument("revision")
@app_option
def rollback(revision: str, app: str | None) -> None:
    """Retire a revision, so that programs go back to the ones before it."""
    with _repository() as repository:
        repository.retire(repository.find(revision, app))
    echo(f"Retired. {_REFREEZE}")


@command.command()
@click.option("--unused-days", type=click.FloatRange(0), default=90, show_default=True)
@click.option("--dry-run", is_flag=True, help="Only list them.")
@app_option
def prune(unused_days: float, dry_run: bool, app: str | None) -> None:
    """Delete retired and long unused revisions. Each app version keeps its latest."""
    with _repository() as repository:
        stale = prunable(repository.revisions(app), unused_days)
        if not dry_run:
            repository.remove(stale)
    for revision in stale:
        echo(f"{revision.id[:10]}  {revision.app}: {revision.name}")
    echo(f"{'Would delete' if dry_run else 'Deleted'} {len(stale)}.")


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@app_option
def export(folder: Path, app: str | None) -> None:
    """Write each revision to a file of its own in FOLDER."""
    with _repository() as repository:
        count = exchange.export_revisions(repository.revisions(app), folder)
    echo(f"Wrote {count} revisions to {folder}.")


@command.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
def import_(source: Path) -> None:
    """Add the revisions that `export` wrote, all or none."""
    revisions = exchange.read_revisions(source)
    with _repository() as repository:
        repository.save(revisions)
    echo(f"Read {len(revisions)} revisions. {_REFREEZE}")


@command.command()
@click.argument("app", required=False)
@click.option("--account", help="Only this account.")
def unlock(app: str | None, account: str | None) -> None:
    """Let APP's refused secrets be tried again. With no APP, list the refusals."""
    store = open_store(Settings.from_env().store)
    found = {key: r for key, r in refusals(store, app).items() if account in (None, r.account)}
    for key, refusal in found.items():
        who = " ".join(filter(None, (refusal.app, refusal.origin, refusal.account)))
        echo(f'{"Unlocked" if app else "Locked"}: {who} ("{refusal.secret}": {refusal.reason})')
        if app:
            store.delete(key)
    if not found:
        echo("No account is locked.")
