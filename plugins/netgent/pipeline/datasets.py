"""Traces to a dataset, and a dataset to files for other tools."""

import tempfile
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from netgent.datasets import assembly, stored
from netgent.datasets.captures import export_captures
from netgent.datasets.card import data_card
from netgent.datasets.documents import DATASET, FORMAT, Dataset
from netgent.datasets.exports import TABLE_WRITERS, export_tables
from netgent.datasets.recipe import Recipe
from netgent.datasets.splits import held_out, natural_order
from netgent.errors import InputError
from netgent.features import columns
from netgent.settings import Settings
from netgent.traces.catalog import select_traces
from netgent.traces.documents import encode_document, load_if_sound
from netgent.traces.manifest import PARTITIONS, hashes
from netgent.traces.store import Store, open_store
from netgent.workflow.values import digest

EXPORTS = (*TABLE_WRITERS, "pcap")
_CARD, _LATEST = "README.md", "latest"


def build_dataset(settings: Settings, recipe: Recipe) -> str:
    """The URI of the dataset's folder. The same recipe and traces give the same one."""
    recipe.check()
    store, left_out = open_store(settings.store), Counter[str]()
    runs = assembly.usable_runs(select_traces(store, recipe.selection), recipe, left_out)
    test_keys = held_out(runs, recipe)
    sources = assembly.sources(runs, test_keys)
    content = digest([FORMAT, columns.FORMAT, recipe, sources])[:16]
    folder = f"datasets/{recipe.name}/{content}"
    built = load_if_sound(store, f"{folder}/{DATASET}", Dataset, version=FORMAT)
    if not (built and stored.whole_files(store, folder, built)):
        from netgent.datasets.audit import audit  # scikit-learn takes a second to import.

        parts = assembly.assemble(store, runs, test_keys, recipe, left_out)
        files = stored.part_files(parts)
        dataset = Dataset(
            version=content,
            recipe=recipe,
            netgent_version=version("netgent"),
            inputs=tuple(parts.train.inputs.columns),
            link_kinds=assembly.link_kinds(runs),
            facts={
                fact: tuple(sorted({run.partitions[fact] for run in runs}, key=natural_order))
                for fact in PARTITIONS
            },
            left_out=dict(left_out),
            audit=audit(parts, recipe),
            files=hashes(files),
            sources=sources,
        )
        files |= {_CARD: data_card(dataset).encode(), DATASET: encode_document(dataset)}
        for name, data in files.items():
            store.write(f"{folder}/{name}", data)
    store.write(f"datasets/{recipe.name}/{_LATEST}", content.encode())
    return store.uri(folder)


def dataset_uri(store: Store, name_or_uri: str) -> str:
    """A name means the version that was last built under it."""
    if "/" in name_or_uri:
        return name_or_uri if "://" in name_or_uri else str(Path(name_or_uri).absolute())
    if (content := store.read(f"datasets/{name_or_uri}/{_LATEST}")) is None:
        raise InputError(f'{store.root} has no dataset "{name_or_uri}". Run `netgent dataset`.')
    return store.uri(f"datasets/{name_or_uri}/{content.decode(errors='replace')}")


def export_dataset(settings: Settings, name_or_uri: str, kind: str, out: Path) -> None:
    """`kind` is one of `EXPORTS`. The folder `out` appears only once it is whole."""
    if kind not in EXPORTS:
        raise InputError(f'Cannot export as "{kind}". Choose from {", ".join(EXPORTS)}.')
    store = open_store(settings.store)
    uri = dataset_uri(store, name_or_uri)
    dataset, parts = stored.load_dataset(uri), stored.load_parts(uri)
    try:
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out} is not empty, and old files would mix in. Name a new folder.")
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".netgent-", dir=out.parent) as scratch:
            (draft := Path(scratch, "export")).mkdir(0o700)
            (draft / _CARD).write_text(data_card(dataset))
            if kind == "pcap":
                export_captures(store, dataset, parts, draft)
            else:
                export_tables(parts, kind, draft)
            draft.replace(out)
    except OSError as error:
        raise InputError(f"Cannot export to {out}: {error.strerror or error}.") from error
