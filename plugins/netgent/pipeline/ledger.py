"""A plan's progress, kept in the store, where every task and every retry finds the same."""

import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from netgent.campaigns.inputs import ACCOUNT, Row
from netgent.campaigns.plan import FORMAT, Plan, Slot, Target
from netgent.campaigns.records import Attempt, SlotRecord, Streak
from netgent.errors import InputError
from netgent.pipeline.jobs import Report
from netgent.traces.catalog import find_traces, load_manifest
from netgent.traces.documents import DamagedError, encode_document, load_document, load_if_sound
from netgent.traces.manifest import Manifest, path_safe, utc_date
from netgent.traces.store import Store
from netgent.workflow.values import digest

T = TypeVar("T")
_CLOCK_SKEW_S = 3600


class Synthesis(Report, frozen=True, kw_only=True):
    """One call of `synthesize` for a target."""

    plan: str
    target: str
    time_s: float
    format: int = FORMAT


class _Batch(Struct, frozen=True):
    slots: tuple[str, ...]
    format: int = FORMAT


class Ledger:
    """Slots and syntheses belong to the period. Streaks and batches belong to one plan of it."""

    def __init__(self, store: Store, plan: Plan) -> None:
        self.store = store
        self.plan = plan
        self._period = f"campaigns/{path_safe(plan.campaign)}/{path_safe(plan.period)}"
        self.folder = f"{self._period}/plans/{plan.id}"
        self.page_key = f"{self.folder}/report.html"

    @classmethod
    def open(cls, store: Store, plan_uri: str) -> Self:
        return cls(store, read_document(store, plan_uri, Plan))

    def save_plan(self) -> str:
        return self._write(f"{self.folder}/plan.json", self.plan)

    def save_batch(self, slots: Sequence[Slot]) -> str:
        batch = _Batch(tuple(slot.id for slot in slots))
        return self._write(f"{self.folder}/batches/{digest(batch)[:12]}.json", batch)

    def batch(self, uri: str) -> list[Slot]:
        return self.plan.slots_named(read_document(self.store, uri, _Batch).slots)

    def labels(self, slot: Slot, attempt: int) -> dict[str, str]:
        """What ties a trace to the attempt that made it."""
        plan = self.plan
        return {"campaign": plan.campaign, "period": plan.period, "slot": f"{slot.id}-{attempt}"}

    def record(self, slot: Slot) -> SlotRecord:
        """The traces have the last word: one may have outlived its task, or have been deleted."""
        try:
            record = load_document(self.store, self._slot_key(slot), SlotRecord, version=FORMAT)
        except DamagedError:
            return self._rebuilt(slot)
        if record is None or (last := record.last) is None:
            return SlotRecord()
        if last.outcome is None:
            traces = self._traces(slot, since=utc_date(last.start_s - _CLOCK_SKEW_S))
            last = self._ended(last, traces.get(len(record.attempts) - 1))
        elif last.valid and not self._is_stored(last.uri):
            last = replace(last, valid=False, reason=f"{last.uri} is no longer a valid trace.")
        return SlotRecord((*record.attempts[:-1], last))

    def records(self, slots: Sequence[Slot]) -> dict[str, SlotRecord]:
        """By slot, for those that have been attempted."""
        present = set(self.store.keys(f"{self._period}/slots/"))
        attempted = [slot for slot in slots if self._slot_key(slot) in present]
        with ThreadPoolExecutor(8) as pool:
            found = pool.map(self.record, attempted)
            return {slot.id: record for slot, record in zip(attempted, found, strict=True)}

    def save_record(self, slot: Slot, record: SlotRecord) -> None:
        self._write(self._slot_key(slot), record)

    def streak_key(self, target: Target, row: Row) -> str:
        return f"{self.folder}/streaks/{target.id}-{digest(row.get(ACCOUNT))[:12]}.json"

    def streak(self, key: str) -> Streak:
        return self._read(key, Streak) or Streak()

    def streaks(self, target: Target) -> dict[str, Streak]:
        keys = self.store.keys(f"{self.folder}/streaks/{target.id}-")
        return {key: self.streak(key) for key in keys}

    def save_streak(self, key: str, streak: Streak) -> None:
        self._write(key, streak)

    def save_synthesis(self, synthesis: Synthesis) -> None:
        self._write(f"{self._period}/syntheses/{uuid.uuid4().hex}.json", synthesis)

    def syntheses(self) -> list[Synthesis]:
        """Oldest first."""
        found = [self._read(k, Synthesis) for k in self.store.keys(f"{self._period}/syntheses/")]
        return sorted(filter(None, found), key=lambda synthesis: synthesis.time_s)

    def _rebuilt(self, slot: Slot) -> SlotRecord:
        traces, unknown = self._traces(slot), Attempt(plan="", start_s=0)
        numbers = range(max(traces, default=-1) + 1)
        return SlotRecord(tuple(self._ended(unknown, traces.get(number)) for number in numbers))

    def _traces(self, slot: Slot, since: str | None = None) -> dict[int, Manifest]:
        """By attempt. Of several participants', the first's is stored last and stands for all."""
        target, found = slot.cell.target, {}
        for trace in find_traces(
            self.store,
            app=target.app,
            workflow=target.workflow,
            version=target.version,
            condition=slot.cell.condition.name,
            since=since,
            labels={"campaign": self.plan.campaign, "period": self.plan.period},
        ):
            slot_id, _, attempt = trace.labels.get("slot", "").rpartition("-")
            if slot_id == slot.id and trace.run_id == trace.party:
                found[int(attempt)] = trace
        return found

    def _ended(self, attempt: Attempt, trace: Manifest | None) -> Attempt:
        if trace is None:
            return attempt
        return replace(
            attempt,
            outcome=trace.outcome,
            valid=trace.valid,
            uri=self.store.uri(trace.key),
            path=trace.path,
            reason="; ".join(trace.problems),
        )

    def _is_stored(self, uri: str | None) -> bool:
        try:
            return uri is not None and load_manifest(self.store, self.store.key_of(uri)).valid
        except InputError:
            return False

    def _slot_key(self, slot: Slot) -> str:
        return f"{self._period}/slots/{slot.id}.json"

    def _read(self, key: str, kind: type[T]) -> T | None:
        return load_if_sound(self.store, key, kind, version=FORMAT)

    def _write(self, key: str, document: Struct) -> str:
        self.store.write(key, encode_document(document))
        return self.store.uri(key)


def read_document(store: Store, uri: str, kind: type[T]) -> T:
    if (document := load_document(store, store.key_of(uri), kind, version=FORMAT)) is None:
        raise InputError(f"{uri} does not exist. All workers need the same NETGENT_STORE.")
    return document
