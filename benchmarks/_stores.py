"""Large stores, made quickly by copying a few generated runs under other names."""

import hashlib
import struct
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from netgent.features import stored
from netgent.network.conditions import Condition
from netgent.pcap.writer import pcapng_header
from netgent.pipeline.features import extract_features
from netgent.settings import Settings
from netgent.traces.catalog import find_traces
from netgent.traces.documents import encode_document
from netgent.traces.manifest import (
    CAPTURE,
    MANIFEST,
    Manifest,
    StoredFile,
    trace_key,
)
from netgent.traces.store import open_store
from tests.datasets.samples import SIZES, add_run, traffic

CAMPAIGN = "study"
APPS, CONDITIONS, RUNS_A_DAY = 10, ("dsl", "fibre"), 5
_DAY_S = 86400


def add_runs(folder: Path, count: int) -> None:
    """Runs of twelve flows each, in two workflows, with no tables yet."""
    for number in range(count):
        workflow = list(SIZES)[number % len(SIZES)]
        packets = traffic(number, SIZES[workflow], start_ns=1_700_000_000 * 10**9)
        add_run(open_store(str(folder)), f"run{number}", workflow, packets)


def large_store(folder: Path, count: int) -> None:
    """`count` valid traces with their tables. Those of `app0` are a tenth, and one campaign."""
    add_runs(originals := folder.with_name("originals"), 4 * len(SIZES))
    extract_features(Settings.from_env({"NETGENT_STORE": str(originals)}))
    models = list(find_traces(open_store(str(originals))))
    own = {name: [model for model in models if model.workflow == name] for name in SIZES}
    places = product(range(count), range(RUNS_A_DAY), range(APPS), CONDITIONS, SIZES)
    for number, (day, _, app, condition, workflow) in zip(range(count), places, strict=False):
        model = own[workflow][number // 40 % len(own[workflow])]
        run = replace(
            model,
            run_id=f"run-{number:08}",
            app=f"app{app}",
            condition=Condition(name=condition),
            labels={"campaign": f"{CAMPAIGN}{app or ''}"},
            start_s=model.start_s + day * _DAY_S,
            end_s=model.end_s + day * _DAY_S,
        )
        _copy(originals, model, folder, replace(run, key=trace_key(run, run.start_s)), number)


def _copy(source: Path, model: Manifest, folder: Path, run: Manifest, number: int) -> None:
    (trace := folder / run.key).mkdir(parents=True)
    for name in model.files.keys() - {CAPTURE}:
        (trace / name).hardlink_to(source / model.key / name)
    # A dataset takes equal captures once, so each gets a custom block of its own. To spare the
    # disk only the first few keep their packets, which nothing but a run's report reads.
    capture = (source / model.key / CAPTURE).read_bytes() if number < 10 else pcapng_header(1)
    capture += struct.pack("<5I", 0xBAD, 20, 0, number, 20)
    (trace / CAPTURE).write_bytes(capture)
    described = StoredFile(hashlib.sha256(capture).hexdigest(), len(capture))
    run = replace(run, files=run.files | {CAPTURE: described})
    (trace / MANIFEST).write_bytes(encode_document(run))
    (tables := folder / stored.features_key(run.key, "")).mkdir(parents=True)
    hashes = {}
    for name in ("flows", "windows"):
        (path := tables / f"{name}.parquet").hardlink_to(source / stored.table_key(model.key, name))
        hashes[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    (tables / stored.SOURCE).write_bytes(encode_document(stored.Source(run.hashes, hashes)))
