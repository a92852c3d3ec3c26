"""The tables that the store keeps for each valid trace."""

import io
from collections.abc import Sequence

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
from netgent.traces.documents import encode_document, load_if_sound
from netgent.traces.manifest import Manifest
from netgent.traces.store import Store

WINDOW_MS = 1000
FOLDER = f"features/v{FORMAT}/"
SOURCE = "source.json"
TABLES = ("flows", "windows")


class Source(Struct, frozen=True):
    """Written after a trace's tables: what they were made of, and their hashes."""

    trace: dict[str, str]
    tables: dict[str, str]
    format: int = FORMAT


def features_key(trace_key: str, name: str) -> str:
    return f"{FOLDER}{trace_key.removeprefix('traces/')}/{name}"


def table_key(trace_key: str, table: str) -> str:
    return features_key(trace_key, f"{table}.parquet")


def traces_with_tables(store: Store) -> set[str]:
    folders = store.folders_with(SOURCE, FOLDER[:-1], [bool] * (len(names.PARTITIONS) + 1))
    return {f"traces/{folder.removeprefix(FOLDER)}" for folder in folders}


def ensure_tables(store: Store, manifest: Manifest) -> None:
    """Makes a trace's tables unless they are there, whole, and made of these very files."""
    if not _whole_tables(store, manifest, TABLES):
        _make_tables(store, manifest)


def read_table(store: Store, manifest: Manifest, table: str) -> pl.DataFrame:
    """A table that is lost or damaged is made again."""
    files = _whole_tables(store, manifest, [table]) or _make_tables(store, manifest)
    return pl.read_parquet(files[table])


def _whole_tables(store: Store, manifest: Manifest, wanted: Sequence[str]) -> dict[str, bytes]:
    source = load_if_sound(store, features_key(manifest.key, SOURCE), Source, version=FORMAT)
    if not source or source.trace != manifest.hashes:
        return {}
    files = {name: store.read(table_key(manifest.key, name)) or b"" for name in wanted}
    return files if names.hashes(files).items() <= source.tables.items() else {}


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


def _make_tables(store: Store, manifest: Manifest) -> dict[str, bytes]:
    facts = {"run_id": manifest.run_id, **manifest.partitions, "category": manifest.category}
    columns = [pl.lit(value, pl.String).alias(name) for name, value in facts.items()]
    files = {}
    for name, table in trace_tables(store, manifest, WINDOW_MS).items():
        table.with_columns(columns).write_parquet(file := io.BytesIO(), metadata=FILE_TAGS)
        store.write(table_key(manifest.key, name), file.getvalue())
        files[name] = file.getvalue()
    source = Source(manifest.hashes, names.hashes(files))
    store.write(features_key(manifest.key, SOURCE), encode_document(source))
    return files
