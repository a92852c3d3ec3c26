"""Datasets and models in the store. Each is a folder whose document is written last."""

import io
from typing import TypeVar

import polars as pl

from netgent.datasets.documents import DATASET, FORMAT, MODEL, Dataset, Model
from netgent.datasets.parts import LABEL, Part, Parts
from netgent.errors import InputError
from netgent.features.columns import FILE_TAGS
from netgent.traces.documents import load_document
from netgent.traces.manifest import hashes
from netgent.traces.store import Store, open_uri

T = TypeVar("T", Dataset, Model)


def part_files(parts: Parts) -> dict[str, bytes]:
    files = {}
    for split, (inputs, labels, context) in parts._asdict().items():
        for name, table in ((split, inputs.with_columns(labels)), (f"{split}.context", context)):
            table.write_parquet(file := io.BytesIO(), metadata=FILE_TAGS)
            files[f"{name}.parquet"] = file.getvalue()
    return files


def load_dataset(uri: str) -> Dataset:
    return _load(uri, DATASET, Dataset)


def load_model(uri: str) -> Model:
    return _load(uri, MODEL, Model)


def whole_files(store: Store, folder: str, dataset: Dataset) -> dict[str, bytes]:
    """The dataset's tables, or none if any does not match its hash."""
    files = {name: store.read(f"{folder}/{name}") or b"" for name in dataset.files}
    return files if hashes(files) == dataset.files else {}


def load_parts(uri: str) -> Parts:
    """A dataset's training and test rows, checked against their hashes."""
    if not (files := whole_files(*open_uri(uri), load_dataset(uri))):
        raise InputError(f"A file of {uri} is damaged. Build it again with `netgent dataset`.")

    def part(split: str) -> Part:
        table = pl.read_parquet(files[f"{split}.parquet"])
        context = pl.read_parquet(files[f"{split}.context.parquet"])
        return Part(table.drop(LABEL), table[LABEL], context)

    return Parts(part("train"), part("test"))


def _load(uri: str, name: str, kind: type[T]) -> T:
    store, folder = open_uri(uri)
    if (document := load_document(store, f"{folder}/{name}", kind, version=FORMAT)) is None:
        raise InputError(f"{uri} is no {kind.__name__.lower()}: it has no {name}.")
    return document
