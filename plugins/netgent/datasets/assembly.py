"""Chooses a dataset's runs, and gathers their rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from netgent.datasets.documents import Source
from netgent.datasets.parts import LABEL, Part, Parts
from netgent.datasets.recipe import ROW_LABELS, RUN_LABELS, Recipe
from netgent.datasets.splits import run_facts
from netgent.errors import InputError
from netgent.features.columns import INPUTS, METADATA
from netgent.features.stored import read_table
from netgent.features.wireshark import WORKERS
from netgent.traces.manifest import CAPTURE, Manifest
from netgent.traces.store import Store


def usable_runs(
    selected: Iterable[Manifest], recipe: Recipe, left_out: Counter[str]
) -> list[Manifest]:
    runs: dict[str, Manifest] = {}
    for run in selected:
        if not run.usable:
            left_out["runs that were not valid or not captured"] += 1
        elif recipe.label not in ROW_LABELS and run_facts(run).get(recipe.label) is None:
            left_out[f'runs with no label "{recipe.label}"'] += 1
        elif runs.setdefault(run.files[CAPTURE].sha256, run) is not run:
            left_out["runs with the same capture as another"] += 1
    if not runs:
        reasons = "".join(f" Left out: {count:,} {why}." for why, count in left_out.items())
        raise InputError(
            f"No valid trace fits the dataset.{reasons} `netgent runs` lists the traces; labels "
            f"are {', '.join(RUN_LABELS + ROW_LABELS)} and the columns of a campaign's inputs."
        )
    if len(kinds := link_kinds(runs.values())) > 1 and not recipe.mix_links:
        raise InputError(
            f"The traces come from {' and '.join(kinds)} links, whose packets differ. Choose one "
            "kind with --link, or allow it with --mix-links."
        )
    return list(runs.values())


def link_kinds(runs: Iterable[Manifest]) -> tuple[str, ...]:
    return tuple(sorted({run.link.kind for run in runs if run.link}))


def sources(runs: Sequence[Manifest], test_keys: set[str]) -> tuple[Source, ...]:
    return tuple(
        Source(run.key, "test" if run.key in test_keys else "train", run.hashes) for run in runs
    )


def assemble(
    store: Store,
    runs: Sequence[Manifest],
    test_keys: set[str],
    recipe: Recipe,
    left_out: Counter[str],
) -> Parts:
    with ThreadPoolExecutor(WORKERS) as pool:
        # Tables made by an earlier release lack the newer labels.
        tables = pool.map(lambda run: _rows(store, run, recipe), runs)
        rows = pl.concat(tables, how="diagonal", rechunk=True)
    if unlabelled := rows[LABEL].null_count():
        left_out[f"{recipe.table} with no {recipe.label}"] = unlabelled
    rows = rows.drop_nulls(LABEL)
    metadata = METADATA[recipe.table]
    inputs = [
        *INPUTS[recipe.table],
        *(c for kind in sorted({*recipe.keep}) for c in metadata[kind]),
    ]
    context = ["trace", "run_id", *RUN_LABELS, *(c for kind in metadata.values() for c in kind)]
    whole = Part(rows.select(inputs), rows[LABEL], rows.select(context))
    testing = rows["trace"].is_in(sorted(test_keys))
    parts = Parts(whole.where(~testing), whole.where(testing))
    if (classes := parts.train.labels.n_unique()) < 2 or parts.test.labels.is_empty():
        raise InputError(
            f"Labelled by {recipe.label}, the training runs have {classes} class"
            f"{'es' * (classes != 1)} and the test runs {len(parts.test.labels):,} rows. A model "
            "needs two classes and a row to test on: collect more, or choose another --label."
        )
    return parts


def _rows(store: Store, run: Manifest, recipe: Recipe) -> pl.DataFrame:
    if recipe.label == "quality":
        label = pl.format("{}p", "height")
    elif recipe.label in ROW_LABELS:
        label = pl.col(recipe.label)
    else:
        label = pl.lit(run_facts(run)[recipe.label])
    table = read_table(store, run, recipe.table)
    return table.with_columns(label.alias(LABEL), trace=pl.lit(run.key))
