"""Traces to tables."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from netgent.errors import NetgentError
from netgent.features import stored
from netgent.features.wireshark import WORKERS
from netgent.settings import Settings
from netgent.traces.catalog import Selection, load_manifest, load_manifests, trace_keys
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
