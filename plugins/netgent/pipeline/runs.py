"""Looks traces up, and checks that they are still whole."""

from netgent.errors import InputError
from netgent.settings import Settings
from netgent.traces.catalog import (
    Selection,
    load_manifest,
    select_traces,
    trace_keys,
    verified_file,
)
from netgent.traces.manifest import Manifest, path_safe
from netgent.traces.store import Store, open_store


def list_runs(settings: Settings, selection: Selection) -> list[Manifest]:
    """Oldest first, valid or not."""
    return sorted(select_traces(open_store(settings.store), selection), key=lambda run: run.start_s)


def find_run(store: Store, name: str) -> Manifest:
    """By its folder's URI, its id, or a start of its id that no other has."""
    if "/" in name:
        return load_manifest(store, store.key_of(name))
    wanted = path_safe(name)
    keys = list(trace_keys(store, Selection(), lambda run: run.startswith(wanted)))
    keys = [key for key in keys if key.endswith(f"/{wanted}")] or keys
    if len(keys) != 1:
        raise InputError(
            f'{len(keys) or "No"} runs in {store.root} have an id that starts with "{name}". '
            "`netgent runs` lists them."
        )
    return load_manifest(store, keys[0])


def damaged_files(store: Store, run: Manifest) -> list[str]:
    """Why each file that no longer matches the manifest does not."""
    problems = []
    for name in run.files:
        try:
            with verified_file(store, run, name):
                pass
        except InputError as error:
            problems.append(str(error))
    return problems
