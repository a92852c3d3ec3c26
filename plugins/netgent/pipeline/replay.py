"""Program to traces."""

import secrets
import threading
from functools import partial

import msgspec
from msgspec.structs import replace

from netgent.errors import InputError
from netgent.executor.execution import SNAPSHOT
from netgent.network.scratch import scratch_folder
from netgent.pipeline.jobs import Batch, Job, Report, RunReport
from netgent.pipeline.party import Party, decisive
from netgent.pipeline.recording import Take
from netgent.pipeline.stage import Progress, Stage, new_run_id
from netgent.settings import Settings
from netgent.states.page import Page
from netgent.states.program import Drift, Program
from netgent.states.run import Outcome, RunResult
from netgent.traces.manifest import RunFacts
from netgent.traces.programs import Shelf
from netgent.traces.recording import store_traces
from netgent.traces.store import open_store
from netgent.workflow.file import load_workflow


def has_program(job: Job, settings: Settings) -> bool:
    shelf = Shelf(open_store(settings.store), load_workflow(job.workflow), job.app_version)
    return shelf.current() is not None


def replay(
    job: Job,
    batch: Batch,
    settings: Settings,
    progress: Progress | None = None,
    cancelled: threading.Event | None = None,
) -> Report:
    """Another thread stops every run by setting `cancelled`."""
    party = Party(job, settings, cancelled)
    stage = party.lead
    if not (program := stage.shelf.current()):
        from netgent.workflow.compiler import compile_rules

        compile_rules(stage.workflow)  # A fault in the file is the better thing to report.
        raise InputError(
            f'{job.workflow} has no program for the app version "{job.app_version}", '
            "or its rules have changed. Run `netgent synthesize` on it first."
        )
    party.get_ready(program.nfa)
    first_seed = secrets.randbits(31) if batch.seed is None else batch.seed
    one = partial(_replay_once, party, program, batch, progress or (lambda _: None))
    works = [partial(one, first_seed + n) for n in range(batch.runs)]
    runs = stage.in_threads(works, batch.parallel)
    bad = sorted(
        (run for run in runs if not run.valid), key=lambda run: run.outcome is Outcome.COMPLETED
    )
    return Report(
        outcome=bad[0].outcome if bad else Outcome.COMPLETED,
        reason=bad[0].reason if bad else "",
        program=stage.shelf.uri(program),
        runs=tuple(runs),
        ok=not bad,
    )


def _replay_once(
    party: Party, program: Program, batch: Batch, progress: Progress, seed: int
) -> RunReport:
    lead, run_id = party.lead, new_run_id()
    if barred := party.barred():
        return RunReport(barred.outcome, False, (), None, lead.explain(barred))
    with scratch_folder() as scratch:
        recordings = party.meet(Take(program, batch, run_id, seed, scratch, progress).record)
        seat = decisive([each.result for each in recordings])
        result = recordings[seat].result
        if lead.cancelled.is_set():
            return RunReport(result.outcome, False, result.path, None, result.reason)
        # One start keeps the traces of a run at midnight under one date.
        start_s = min(each.result.start_s for each in recordings)
        recordings = [r._replace(result=replace(r.result, start_s=start_s)) for r in recordings]
        manifests = store_traces(lead.store, recordings)
    for each in recordings if result.outcome is Outcome.COMPLETED else [recordings[seat]]:
        _report_back(lead, program, each.facts, each.result)
    valid, (uri, *others) = manifests[0].valid, [lead.store.uri(m.key) for m in manifests]
    reason = party.stages[seat].explain(result) or "; ".join(manifests[0].problems)
    progress(f"{run_id}: {result.outcome}" + ", but not valid" * (not valid and not result.reason))
    return RunReport(result.outcome, valid, result.path, uri, reason, tuple(others))


def _report_back(stage: Stage, program: Program, facts: RunFacts, result: RunResult) -> None:
    if result.outcome is Outcome.COMPLETED:
        for revision in {event.revision for event in result.events} & set(program.provisional):
            stage.shelf.report_proof(str(revision))
    elif result.outcome is Outcome.DRIFTED and SNAPSHOT in result.attachments:
        stage.shelf.report_drift(
            Drift(
                run_id=facts.run_id,
                path=result.path,
                state=result.state,
                step=result.step,
                params=facts.params | {"run_id": facts.party},
                page=msgspec.json.decode(result.attachments[SNAPSHOT], type=Page),
            )
        )
