"""A plan's progress, kept in the store, where every task and every retry finds the same."""

import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from netgent.campaigns.inputs import ACCOUNT, Row
from netgent.campaigns.plan import FORMAT, Plan, Slot, Target
from netgent.campaigns.records import Attempt, SlotRecord, Streak, Synthesis
from netgent.errors import InputError
from netgent.traces.catalog import find_traces, load_manifest
from netgent.traces.manifest import decode_document, encode_document, path_safe, utc_date
from netgent.traces.store import Store
from netgent.workflow.values import digest

T = TypeVar("T")
_CLOCK_SKEW_S = 3600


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
        record = self._read(self._slot_key(slot), SlotRecord) or SlotRecord()
        if (last := record.last) is None:
            return record
        if last.outcome is None:
            last = self._recover(slot, len(record.attempts) - 1, last)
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

    def _recover(self, slot: Slot, number: int, attempt: Attempt) -> Attempt:
        target = slot.cell.target
        for manifest in find_traces(
            self.store,
            app=target.app,
            workflow=target.workflow,
            version=target.version,
            condition=slot.cell.condition.name,
            since=utc_date(attempt.start_s - _CLOCK_SKEW_S),
            labels=self.labels(slot, number),
        ):
            if manifest.run_id != manifest.party:
                continue
            return replace(
                attempt,
                outcome=manifest.outcome,
                valid=manifest.valid,
                uri=self.store.uri(manifest.key),
                path=manifest.path,
                reason="; ".join(manifest.problems),
            )
        return attempt

    def _is_stored(self, uri: str | None) -> bool:
        try:
            return uri is not None and load_manifest(self.store, self.store.key_of(uri)).valid
        except InputError:
            return False

    def _slot_key(self, slot: Slot) -> str:
        return f"{self._period}/slots/{slot.id}.json"

    def _read(self, key: str, kind: type[T]) -> T | None:
        data = self.store.read(key)
        uri = self.store.uri(key)
        return None if data is None else decode_document(data, kind, uri, version=FORMAT)

    def _write(self, key: str, document: Struct) -> str:
        self.store.write(key, encode_document(document))
        return self.store.uri(key)


def read_document(store: Store, uri: str, kind: type[T]) -> T:
    if (data := store.read(store.key_of(uri))) is None:
        raise InputError(f"{uri} does not exist. All workers need the same NETGENT_STORE.")
    return decode_document(data, kind, uri, version=FORMAT)
