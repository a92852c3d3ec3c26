"""One round of a plan: find what is missing, make or repair its programs, and replay it."""

import dataclasses
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from msgspec.structs import asdict, replace

from netgent.campaigns.file import Lane
from netgent.campaigns.inputs import ACCOUNT, Row
from netgent.campaigns.plan import Slot, Target, nearest_first
from netgent.campaigns.records import Attempt, SlotRecord, is_refusal, stop
from netgent.errors import InputError, NetgentError
from netgent.pipeline.jobs import Batch, Job, RunReport
from netgent.pipeline.leases import lease
from netgent.pipeline.ledger import Ledger, Synthesis
from netgent.pipeline.replay import has_program, replay
from netgent.pipeline.synthesize import synthesize
from netgent.pipeline.vacancies import Vacancy, vacancies
from netgent.settings import Settings, secret_variable
from netgent.traces.store import StoreAwayError


@dataclass(frozen=True)
class Round:
    ledger: Ledger
    settings: Settings
    progress: Callable[[str], None]
    lane: Lane | None = None
    """None for all lanes."""
    cancelled: threading.Event | None = None
    """Stops the runs of other threads."""

    def prepare(self, number: int, *, always: bool = False) -> list[Synthesis]:
        """Synthesizes each target that has runs to make, and no program or one that drifted.

        With `always`, programs that have not been seen to drift are tried on the site too.
        """
        for target in self.targets():
            for key, streak in self.ledger.streaks(target).items():
                if number == 1 or not streak.final:
                    self.ledger.store.delete(key)
        by_target: dict[str, list[Vacancy]] = {}
        for vacancy in vacancies(self.ledger, self.lane):
            by_target.setdefault(vacancy.slot.cell.target.id, []).append(vacancy)
        done = []
        for _, group in groupby(self.targets(), lambda target: target.workflow):
            versions = list(group)
            proven = {target.id for target in versions if self._has_program(target)}
            for target in nearest_first(versions, proven):
                choices = by_target.get(target.id, [])
                if target.id in proven and not always:
                    choices = [vacancy for vacancy in choices if vacancy.drifted]
                if choices:
                    # Each round takes another slot's inputs, in case the last ones were at fault.
                    vacancy = choices[(number - 1) % len(choices)]
                    done += self._synthesize(target, vacancy.row, had_program=target.id in proven)
        return done

    def due(self) -> list[Slot]:
        """The empty slots that can be replayed now, interleaved."""
        ready = {target.id for target in self.targets() if self._has_program(target)}
        slots = (vacancy.slot for vacancy in vacancies(self.ledger, self.lane))
        return [slot for slot in slots if slot.cell.target.id in ready]

    def fill(self, slot: Slot) -> RunReport | None:
        """Makes one attempt, unless the slot is filled or its target has been stopped."""
        ledger, plan, target = self.ledger, self.ledger.plan, slot.cell.target
        if ledger.record(slot).filled:
            return None
        # The lease makes a retry wait for an earlier try that is still alive somewhere.
        with lease(ledger.store, f"slot {plan.campaign} {plan.period} {slot.id}"):
            record = ledger.record(slot)
            if record.filled:
                return None
            row = plan.row(slot, record.failures)
            key = ledger.streak_key(target, row)
            with self._turn(target, row):
                if ledger.streak(key).stopped or (self.cancelled and self.cancelled.is_set()):
                    return None
                run = self._attempt(slot, record, row)
                if run.valid:
                    ledger.store.delete(key)
                elif not (streak := ledger.streak(key)).stopped:
                    ledger.save_streak(key, streak.after(run.outcome, run.reason))
                return run
        return None

    def _attempt(self, slot: Slot, record: SlotRecord, row: Row) -> RunReport:
        plan, target, number = self.ledger.plan, slot.cell.target, len(record.attempts)
        batch = Batch(
            condition=slot.cell.condition,
            capture=plan.options.capture,
            payloads=plan.options.payloads,
            keep=plan.options.keep,
            pace=plan.options.pace,
            seed=plan.run_seed(slot, number),
            labels=row | self.ledger.labels(slot, number),
        )
        begun = Attempt(plan=plan.id, start_s=time.time())
        self.ledger.save_record(slot, SlotRecord((*record.attempts, begun)))
        job, settings = self._job(target, row), self._settings(target, row)
        (run,) = replay(job, batch, settings, cancelled=self.cancelled).runs
        ended = replace(
            begun,
            outcome=run.outcome,
            valid=run.valid,
            uri=run.uri,
            path=run.path,
            reason=run.reason,
        )
        self.ledger.save_record(slot, SlotRecord((*record.attempts, ended)))
        verdict = "valid" if run.valid else f"{run.outcome}, not valid: {run.reason}"
        self.progress(f"{target}, {slot.cell.condition.name}, run {slot.number + 1}: {verdict}")
        return run

    def _synthesize(self, target: Target, row: Row, *, had_program: bool) -> list[Synthesis]:
        ledger = self.ledger
        with self._turn(target, row):
            self.progress(f"{'Checking and repairing' if had_program else 'Synthesizing'} {target}")
            report = synthesize(self._job(target, row), self._settings(target, row), self.progress)
            synthesis = Synthesis(
                **asdict(report), plan=ledger.plan.id, target=target.id, time_s=time.time()
            )
            ledger.save_synthesis(synthesis)
            final = is_refusal(report.outcome) or not ledger.plan.refill_failures
            # After a failed repair the old program stays, and may serve runs that miss the branch.
            if not report.ok and (final or not had_program):
                streak = stop(f"{report.outcome}: {report.reason}", final=final)
                ledger.save_streak(ledger.streak_key(target, row), streak)
            return [synthesis]
        return []

    @contextmanager
    def _turn(self, target: Target, row: Row) -> Iterator[None]:
        """Waits for the caps. Bad input, such as a missing secret, stops this target alone."""
        ledger, account = self.ledger, row.get(ACCOUNT, "")
        with ExitStack() as held:
            if account:
                cap = ledger.plan.max_parallel_per_account
                held.enter_context(lease(ledger.store, f"account {target.app} {account}", cap))
            if target.max_parallel:
                held.enter_context(lease(ledger.store, f"app {target.app}", target.max_parallel))
            try:
                yield
            except StoreAwayError as error:
                raise NetgentError(str(error)) from error
            except InputError as error:
                streak = stop(str(error), final=True, bad_input=True)
                ledger.save_streak(ledger.streak_key(target, row), streak)

    def targets(self) -> list[Target]:
        return [target for target in self.ledger.plan.targets if self.lane in (None, target.lane)]

    def _has_program(self, target: Target) -> bool:
        rows = self.ledger.plan.inputs.get(target.workflow, ({},))
        try:
            return has_program(self._job(target, rows[0]), self.settings)
        except InputError:
            return False  # Synthesis meets the same error, and reports it.

    def _job(self, target: Target, row: Row) -> Job:
        params = target.params | {name: row[name] for name in target.takes if name in row}
        options = self.ledger.plan.options
        return Job(Path(target.path), params, target.version, options.timeout_s, options.headed)

    def _settings(self, target: Target, row: Row) -> Settings:
        """An account's own secrets take the place of its app's."""
        plan, secrets = self.ledger.plan, dict(self.settings.secrets)
        for name in target.secrets if ACCOUNT in row else ():
            if value := secrets.get(secret_variable(target.app, row[ACCOUNT], name)):
                secrets[secret_variable(target.app, name)] = value
        one_app = self.settings.one_app and len(plan.apps) == 1 and not plan.problems
        return dataclasses.replace(self.settings, secrets=secrets, one_app=one_app)
