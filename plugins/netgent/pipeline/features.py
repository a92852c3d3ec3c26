"""Traces to tables."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from netgent.errors import InputError, NetgentError
from netgent.features import stored
from netgent.features.files import write_features
from netgent.features.options import Options
from netgent.features.wireshark import WORKERS
from netgent.network.scratch import scratch_folder
from netgent.settings import Settings
from netgent.traces.catalog import (
    Selection,
    load_manifest,
    load_manifests,
    select_traces,
    trace_keys,
)
from netgent.traces.store import open_store


def extract_features(
    settings: Settings, trace_uris: Sequence[str] | None = None
) -> tuple[str, ...]:
    """The URIs of the flow tables of these traces, or of all; `windows.parquet` is beside each.

    Tables are made only where they are missing, and only of valid, captured traces.
    """
    store = open_store(settings.store)
    if trace_uris is None:
        keys, done = list(trace_keys(store, Selection())), stored.traces_with_tables(store)
        manifests = list(load_manifests(store, (key for key in keys if key not in done)))
    else:
        named = {key: load_manifest(store, key) for key in map(store.key_of, trace_uris)}
        keys = list(dict.fromkeys(key for run in named.values() for key in run.party_keys))
        manifests, done = [named.get(key) or load_manifest(store, key) for key in keys], set()
    pool = ThreadPoolExecutor(WORKERS)
    try:
        jobs = {m.key: pool.submit(stored.ensure_tables, store, m) for m in manifests if m.usable}
        # One bad trace must not keep the others from their tables.
        errors = [error for job in jobs.values() if (error := job.exception())]
    finally:
        pool.shutdown(cancel_futures=True)
    if errors:
        if isinstance(errors[0], NetgentError) and len(errors) > 1:
            raise type(errors[0])(f"{errors[0]}\n{len(errors) - 1:,} more traces failed.")
        raise errors[0]
    return tuple(store.uri(stored.table_key(k, "flows")) for k in keys if k in done or k in jobs)


def feature_table(settings: Settings, selection: Selection, table: str) -> pl.DataFrame:
    """The `flows` or `windows` of all the valid traces that are meant."""
    store = open_store(settings.store)
    if not (runs := [run for run in select_traces(store, selection) if run.usable]):
        raise InputError(f"{store.root} has no such valid, captured trace. Collect some first.")
    with ThreadPoolExecutor(WORKERS) as pool:
        return pl.concat(
            pool.map(lambda r: stored.read_table(store, r, table), runs), how="diagonal"
        )


def capture_flows(captures: Sequence[Path], fields: tuple[str, ...]) -> pl.DataFrame:
    with scratch_folder() as folder:
        for reading in write_features(captures, folder / "flows", Options(fields=fields)):
            if reading.damage:
                warnings.warn(
                    f"{reading.damage}. The whole packets before that are in.", stacklevel=3
                )
        return pl.read_parquet(folder / "flows")
