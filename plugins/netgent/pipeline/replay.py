"""Program to traces."""

import secrets
import threading
from contextlib import ExitStack
from functools import partial

import msgspec

from netgent.browser.launch import fresh_browser
from netgent.errors import InputError
from netgent.executor.execution import SNAPSHOT, execute
from netgent.executor.pace import Pace
from netgent.executor.secrets import Secrets
from netgent.network.capture import packet_capture
from netgent.network.scratch import scratch_folder
from netgent.pipeline.jobs import Batch, Job, Report, RunReport
from netgent.pipeline.stage import Progress, Stage, new_run_id
from netgent.settings import Settings
from netgent.states.page import Page
from netgent.states.program import Drift, Program
from netgent.states.run import Outcome, RunResult
from netgent.traces.manifest import RunFacts
from netgent.traces.programs import Shelf
from netgent.traces.recording import store_trace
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
    stage = Stage(job, settings, cancelled)
    if not (program := stage.shelf.current()):
        from netgent.workflow.compiler import compile_rules

        compile_rules(stage.workflow)  # A fault in the file is the better thing to report.
        raise InputError(
            f'{job.workflow} has no program for the app version "{job.app_version}", '
            "or its rules have changed. Run `netgent synthesize` on it first."
        )
    hidden = stage.ready(program.nfa)
    first_seed = secrets.randbits(31) if batch.seed is None else batch.seed
    one = partial(_replay_once, stage, program, batch, hidden, progress or (lambda _: None))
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
    stage: Stage, program: Program, batch: Batch, hidden: Secrets, progress: Progress, seed: int
) -> RunReport:
    if barred := stage.barred():
        return RunReport(barred.outcome, False, (), None, stage.explain(barred))
    run_id, setting = new_run_id(), stage.setting
    pace = batch.pace or ("human" if batch.capture else "none")
    plan = stage.plan(
        program.nfa, hidden, run_id, Pace(pace, seed), lambda s: progress(f"{run_id}: {s}")
    )
    with scratch_folder() as scratch:
        capture = None
        with (
            stage.network(batch.condition, captured=batch.capture, seed=seed) as network,
            ExitStack() as stack,
        ):
            if network and batch.capture:
                path = scratch / "capture.pcapng"
                capture = stack.enter_context(
                    packet_capture(network, path, payloads=batch.payloads)
                )
            with fresh_browser(stage.launch(network)) as tab:
                result = execute(program, plan, tab)
        if stage.cancelled.is_set():
            return RunReport(result.outcome, False, result.path, None, result.reason)
        browser = msgspec.structs.asdict(setting.browser)
        facts = RunFacts(
            run_id=run_id,
            app=setting.app,
            workflow=setting.name,
            category=setting.category,
            app_version=stage.job.app_version,
            condition=batch.condition,
            params=hidden.mask({name: plan.params[name] for name in stage.params}),
            labels=batch.labels,
            program=program.hash,
            seed=seed,
            pace=pace,
            browser={name: str(value) for name, value in browser.items() if value is not None},
            watched_s=result.watched_s,
        )
        manifest = store_trace(
            stage.store, facts, result, network.link if network else None, capture
        )
    _report_back(stage, program, facts, result)
    reason = stage.explain(result) or "; ".join(manifest.problems)
    progress(
        f"{run_id}: {result.outcome}"
        + ", but not valid" * (not manifest.valid and not result.reason)
    )
    return RunReport(
        result.outcome, manifest.valid, result.path, stage.store.uri(manifest.key), reason
    )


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
                params=facts.params | {"run_id": facts.run_id},
                page=msgspec.json.decode(result.attachments[SNAPSHOT], type=Page),
            )
        )
