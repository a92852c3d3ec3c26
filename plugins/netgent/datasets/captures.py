"""Exports a dataset's packets in a folder for each class, as netFound reads them."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from netgent.datasets.documents import Dataset
from netgent.datasets.parts import LABEL, Parts
from netgent.errors import InputError
from netgent.features.stored import WINDOW_MS
from netgent.pcap.anonymize import Anonymous, anonymized
from netgent.pcap.reader import CaptureFile
from netgent.pcap.writer import ETHERNET, pcap_header, pcap_packet
from netgent.traces.catalog import load_manifest, verified_file
from netgent.traces.manifest import CAPTURE, path_safe
from netgent.traces.store import Store

_PAYLOAD_BYTES = 12  # What netFound reads, and no more than the header of DNS or STUN.


def export_captures(store: Store, dataset: Dataset, parts: Parts, out: Path) -> None:
    """Writes `raw/<class>/<split>-<number>.pcap`, with the packets of each run's rows."""
    rows = pl.concat(part.context.with_columns(part.labels) for part in parts)
    by_trace = rows.partition_by("trace", as_dict=True)
    for number, source in enumerate(dataset.sources):
        if (source.key,) not in by_trace:
            continue
        run = load_manifest(store, source.key)
        if run.hashes != source.files:
            raise InputError(f"{store.uri(run.key)} has changed. Build the dataset again.")
        labeller = _by_flow if dataset.recipe.table == "flows" else _by_window
        label_of = labeller(by_trace[source.key,])
        kept = _PAYLOAD_BYTES if run.capture and run.capture.payloads == "encrypted" else 0
        with verified_file(store, run, CAPTURE) as path, ExitStack() as stack:
            files = {}
            for packet in anonymized(CaptureFile(path), kept):
                if (label := label_of(packet)) is None:
                    continue
                if label not in files:
                    (folder := out / "raw" / path_safe(label)).mkdir(parents=True, exist_ok=True)
                    name = f"{source.split}-{number:05}.pcap"
                    files[label] = stack.enter_context((folder / name).open("wb"))
                    files[label].write(pcap_header(ETHERNET))
                files[label].write(pcap_packet(packet.time_ns, packet.frame, packet.wire_length))


def _by_flow(rows: pl.DataFrame) -> Callable[[Anonymous], str | None]:
    flows = defaultdict(list)
    times = ("bidirectional_first_seen_ms", "bidirectional_last_seen_ms")
    for source, target, *span in rows.select("src_port", "dst_port", *times, LABEL).iter_rows():
        flows[frozenset((source, target))].append(span)

    def label_of(packet: Anonymous) -> str | None:
        spans, time_ms = flows[frozenset(packet.ports)], packet.time_ns // 10**6
        return next((label for first, last, label in spans if first <= time_ms <= last), None)

    return label_of


def _by_window(rows: pl.DataFrame) -> Callable[[Anonymous], str | None]:
    labels = dict(rows.select("window", LABEL).iter_rows())
    origin_ms = rows["start_ms"][0] - rows["window"][0] * WINDOW_MS
    return lambda packet: labels.get((packet.time_ns // 10**6 - origin_ms) // WINDOW_MS)
