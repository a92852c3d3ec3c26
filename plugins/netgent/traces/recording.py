"""Writes a run's trace into the store."""

import hashlib
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.network.capture import Capture
from netgent.network.link import Link
from netgent.pcap.reader import CaptureFile
from netgent.states.run import RunResult
from netgent.traces import manifest as names
from netgent.traces.documents import encode_document, load_if_sound
from netgent.traces.manifest import Check, Manifest, RunFacts, StoredFile
from netgent.traces.owner import Owner
from netgent.traces.quality import summarize
from netgent.traces.store import Store
from netgent.traces.validity import ReadBack, check_capture, check_party, check_run

_PENDING = "pending/"
_ABANDONED_S = 24 * 3600


class _Claim(Owner, frozen=True):
    """Says who is writing a folder, so that others can tell when nobody is."""

    key: str
    time_s: float
    format: int = 1


class Recording(NamedTuple):
    """One participant's run, once its capture has ended."""

    facts: RunFacts
    result: RunResult
    link: Link | None
    capture: Capture | None


def store_traces(store: Store, party: Sequence[Recording]) -> list[Manifest]:
    """The first participant's goes last, so that the others are there if it is."""
    checks = [_checks(*recording) for recording in party]
    shared = [check_party(checks)] if len(party) > 1 else []
    remove_partial_traces(store)
    pairs = reversed(list(zip(party, checks, strict=True)))
    return [_store(store, recording, [*own, *shared]) for recording, own in pairs][::-1]


def _checks(
    facts: RunFacts, result: RunResult, link: Link | None, capture: Capture | None
) -> list[Check]:
    checks = list(check_run(facts, result, link))
    summary = capture.summary if capture else None
    if capture and summary:
        checks += check_capture(
            result, summary, _read_back(capture.path), link.mtu if link else 1500
        )
    elif capture:
        checks.append(Check("coverage", False, "the capture did not finish"))
    return checks


def _store(store: Store, recording: Recording, checks: Sequence[Check]) -> Manifest:
    """The manifest goes last: without one there is no trace."""
    facts, result, link, capture = recording
    key, summary = names.trace_key(facts, result.start_s), capture.summary if capture else None
    claim = _PENDING + names.path_safe(facts.run_id)
    store.write(claim, encode_document(_Claim.this_process(key, time.time())))
    files = {}
    for name, data in _small_files(result).items():
        store.write(f"{key}/{name}", data)
        files[name] = StoredFile(hashlib.sha256(data).hexdigest(), len(data))
    if capture and summary:
        store.upload(f"{key}/{names.CAPTURE}", capture.path)
        files[names.CAPTURE] = names.describe_file(capture.path)
    manifest = Manifest(
        **msgspec.structs.asdict(facts),
        key=key,
        valid=all(check.passed for check in checks),
        outcome=result.outcome,
        reason=result.reason,
        path=result.path,
        start_s=result.start_s,
        end_s=result.end_s,
        netgent_version=version("netgent"),
        browser_version=result.browser_version,
        link=link,
        capture=summary,
        checks=tuple(checks),
        files=files,
        quality=summarize(result.qoe),
    )
    store.write(f"{key}/{names.MANIFEST}", encode_document(manifest))
    store.delete(claim)
    return manifest


def remove_partial_traces(store: Store) -> None:
    """Removes what writers that were killed left behind. Those still at work are left alone."""
    for name in list(store.keys(_PENDING)):
        claim = load_if_sound(store, name, _Claim, version=1)
        if claim and not claim.died and time.time() - claim.time_s < _ABANDONED_S:
            continue
        is_trace = claim and claim.key.count("/") == len(names.PARTITIONS) + 1
        if claim and is_trace and store.read(f"{claim.key}/{names.MANIFEST}") is None:
            store.abandon_upload(f"{claim.key}/{names.CAPTURE}")
            store.delete_folder(claim.key)
        store.delete(name)


def _small_files(result: RunResult) -> dict[str, bytes]:
    logs: dict[str, Sequence[Struct]] = {
        names.EVENTS: result.events,
        names.REQUESTS: result.requests,
        names.QOE: result.qoe,
        names.EXTRACTED: result.extracts,
    }
    encoder, always = msgspec.json.Encoder(), (names.EVENTS, names.REQUESTS)
    files = {name: encoder.encode_lines(log) for name, log in logs.items() if log or name in always}
    for name, data in result.attachments.items():
        reserved = name in (*logs, names.MANIFEST, names.CAPTURE)
        files["attached-" * reserved + "/".join(map(names.path_safe, name.split("/")))] = data
    return files


def _read_back(path: Path) -> ReadBack:
    packets = size = 0
    try:
        capture = CaptureFile(path)
        for packet in capture.packets():
            packets, size = packets + 1, size + packet.wire_length
    except InputError as error:
        return ReadBack(packets, size, str(error))
    return ReadBack(packets, size, capture.damage)
