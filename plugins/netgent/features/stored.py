"""The tables that the store keeps for each valid trace."""

import hashlib
import io

import polars as pl
from msgspec import Struct

from netgent.errors import InputError
from netgent.features import labels, tables
from netgent.features.columns import FILE_TAGS, FORMAT
from netgent.features.extraction import extraction
from netgent.features.options import Options
from netgent.network.topology import BROWSER4, BROWSER6
from netgent.states.run import Event, QoeSample, Request
from netgent.traces import manifest as names
from netgent.traces.catalog import read_log, verified_file
from netgent.traces.manifest import Manifest
from netgent.traces.store import Store

WINDOW_MS = 1000
FOLDER = f"features/v{FORMAT}/"
SOURCE = "source.json"


class Source(Struct, frozen=True):
    """Written after a trace's tables: what they were made of, and their hashes."""

    trace: dict[str, str]
    tables: dict[str, str]
    format: int = FORMAT


def features_key(trace_key: str, name: str) -> str:
    return f"{FOLDER}{trace_key.removeprefix('traces/')}/{name}"


def table_key(trace_key: str, table: str) -> str:
    """`table` is `flows` or `windows`."""
    return features_key(trace_key, f"{table}.parquet")


def ensure_tables(store: Store, manifest: Manifest) -> Source:
    """Makes a trace's tables unless they are there, and made of these very files."""
    key = features_key(manifest.key, SOURCE)
    if data := store.read(key):
        source = names.decode_document(data, Source, store.uri(key), version=FORMAT)
        if source.trace == manifest.hashes:
            return source
    return _make_tables(store, manifest)


def read_table(store: Store, manifest: Manifest, table: str) -> pl.DataFrame:
    """A table that is lost or damaged is made again."""
    wanted, key = ensure_tables(store, manifest).tables[table], table_key(manifest.key, table)
    if hashlib.sha256(data := store.read(key) or b"").hexdigest() != wanted:
        _make_tables(store, manifest)
        data = store.read(key) or b""
    return pl.read_parquet(data)


def trace_tables(store: Store, manifest: Manifest, window_ms: int) -> dict[str, pl.DataFrame]:
    options = Options(
        fields=labels.DNS_FIELDS,
        fields_port=53,
        window_ms=window_ms,
        local_addresses=(BROWSER4, BROWSER6),
    )
    with (
        verified_file(store, manifest, names.CAPTURE) as path,
        extraction(path, options) as extracted,
    ):
        flows, windows = tables.flow_table(extracted), tables.window_table(extracted)
    captured = manifest.capture.packets if manifest.capture else 0
    if manifest.valid and extracted.reading.packets != captured:
        raise InputError(
            f"{store.uri(manifest.key)}: only {extracted.reading.packets:,} of its {captured:,} "
            f"packets could be read ({extracted.reading.left_out}). Delete the trace."
        )
    events = read_log(store, manifest, names.EVENTS, Event)
    requests = read_log(store, manifest, names.REQUESTS, Request)
    qoe = read_log(store, manifest, names.QOE, QoeSample)
    return {
        "flows": labels.label_flows(flows, events, requests),
        "windows": labels.label_windows(windows, window_ms, events, qoe),
    }


def _make_tables(store: Store, manifest: Manifest) -> Source:
    facts = {"run_id": manifest.run_id, **manifest.partitions, "category": manifest.category}
    columns = [pl.lit(value, pl.String).alias(name) for name, value in facts.items()]
    hashes = {}
    for name, table in trace_tables(store, manifest, WINDOW_MS).items():
        table.with_columns(columns).write_parquet(file := io.BytesIO(), metadata=FILE_TAGS)
        store.write(table_key(manifest.key, name), file.getvalue())
        hashes[name] = hashlib.sha256(file.getvalue()).hexdigest()
    source = Source(manifest.hashes, hashes)
    store.write(features_key(manifest.key, SOURCE), names.encode_document(source))
    return source
