"""A file of the original NetGent to a workflow, with its concrete states as revisions."""

import tempfile
import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from netgent.errors import InputError
from netgent.importing.conversion import convert
from netgent.importing.formats import read_original
from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.synthesize import freeze
from netgent.repository.revisions import IMPORTED, Revision, open_repository
from netgent.settings import Settings, secret_variable
from netgent.states.concrete import ConcreteState, Holds, abstract
from netgent.states.locating import by_selector
from netgent.synthesis.detectors import with_entry
from netgent.traces.programs import Shelf
from netgent.traces.store import open_store
from netgent.workflow.nfa import Rule
from netgent.workflow.steps import target_of


class Imported(Struct, frozen=True):
    workflow: str
    seeded: tuple[str, ...]
    """The states that have a revision, and so replay at once."""
    notes: tuple[str, ...]
    """All that was changed or left out."""
    unread: tuple[str, ...]
    params: tuple[str, ...]
    secrets: tuple[str, ...]
    """The parameters that have no value yet, and the variables that hold the secrets."""


def import_original(
    source: Path, out: Path, settings: Settings, *, force: bool = False
) -> Imported:
    original, unknown_keys = read_original(source)
    text, notes = convert(original, unknown_keys)
    _write(source, out, text, force)
    compiled = compile_workflow(out)
    setting, nfa = compiled.setting, compiled.nfa
    concrete = not any(isinstance(a, str) for state in original.states for a in state.actions)
    seeds = [
        Revision(
            app=setting.app,
            rule_key=rule.key,
            name=rule.name,
            cause=f"the import of {source.name}",
            means=IMPORTED,
            made_s=time.time(),
            state=state,
        )
        for rule in nfa.states
        if concrete and (state := _seed(rule))
    ]
    if seeds:
        with open_repository(settings.database_url) as repository:
            repository.save(seeds)
            freeze(nfa, Shelf(open_store(settings.store), compiled.workflow, "live"), repository)
    return Imported(
        workflow=str(out),
        seeded=tuple(seed.name for seed in seeds),
        notes=tuple(notes),
        unread=tuple(compiled.unread),
        params=tuple(name for name, value in setting.params.items() if value is None),
        secrets=tuple(secret_variable(setting.app, name) for name in setting.secrets),
    )


def _write(source: Path, out: Path, text: str, force: bool) -> None:
    """Only a workflow that compiles takes the place of `out`."""
    if out.exists() and out.samefile(source):
        raise InputError(f"{out} is the file to import. Give --out another name.")
    if out.exists() and not force and out.read_bytes() not in (b"", text.encode()):
        raise InputError(f"{out} already exists. Give --out another name, or use --force.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".netgent-", dir=out.parent) as folder:
        (draft := Path(folder, out.name)).write_text(text, encoding="utf-8")
        try:
            compile_workflow(draft)
        except InputError as error:
            problem = str(error).partition(": ")[2]
            raise InputError(f"{source}: makes no workflow, because {problem}") from None
        draft.replace(out)


def _seed(rule: Rule) -> ConcreteState | None:
    actions = tuple(replace(abstract(step), locator=by_selector(step)) for step in rule.steps)
    if rule.unread or any(target_of(each.step) and not each.locator for each in actions):
        return None
    return ConcreteState(with_entry([Holds(rule.when)] if rule.when else [], actions), actions)
