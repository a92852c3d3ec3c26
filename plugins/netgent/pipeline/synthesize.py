"""NFA to program: reuses, makes and repairs states on the live site, and proves them."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from netgent.browser.launch import fresh_browser
from netgent.executor.execution import SCREENSHOT, execute
from netgent.executor.guide import Guide
from netgent.executor.pace import Pace
from netgent.executor.secrets import Secrets
from netgent.network.conditions import Condition
from netgent.pipeline.jobs import Job, Report, RunReport
from netgent.pipeline.party import Meeting, Party, decisive
from netgent.pipeline.stage import Progress, Stage, new_run_id
from netgent.repository.revisions import Repository, open_repository
from netgent.settings import Settings
from netgent.states.program import Program
from netgent.states.run import Outcome, RunResult
from netgent.synthesis.agent import Agent
from netgent.synthesis.model import Model
from netgent.synthesis.passes import Synthesis
from netgent.traces.programs import Shelf
from netgent.traces.store import DirectoryStore
from netgent.workflow.compiler import compile_rules
from netgent.workflow.nfa import Nfa


def synthesize(job: Job, settings: Settings, progress: Progress | None = None) -> Report:
    say = progress or (lambda _: None)
    party = Party(job, settings)
    stage = party.lead
    nfa = compile_rules(stage.workflow).nfa
    party.get_ready(nfa)
    app, keys = stage.setting.app, [rule.key for rule in nfa.states]

    with open_repository(settings.database_url) as repository:
        model = Model(settings.model, repository, settings.token_budget) if settings.model else None
        agent = Agent(model, decides_all=settings.model_decides_all) if model else None
        stored = repository.variants(app, keys, job.app_version)
        synthesis = Synthesis(nfa, app, job.app_version, stored, agent)

        def visit(program: Program, guides: Sequence[Guide]) -> RunResult:
            nonlocal stage
            if barred := party.barred():
                return barred
            doing, run_id = "proving" if synthesis.runs else "synthesizing", new_run_id()

            def take_part(own: Stage, secrets: Secrets, meeting: Meeting) -> RunResult:
                pace = Pace("none", len(synthesis.runs))
                plan = own.plan(nfa, secrets, run_id, pace, lambda state: say(f"{doing}: {state}"))
                with (
                    own.network(Condition(), captured=False) as network,
                    fresh_browser(own.launch(network)) as tab,
                    meeting.attended(tab),
                ):
                    return execute(program, plan, tab, guides[own.seat])

            results = party.meet(take_part)
            stage = party.stages[decisive(results)]
            return results[stage.seat]

        result = synthesis.prove(visit, len(party.stages))
        proven = result.outcome is Outcome.COMPLETED
        program = _keep(stage, synthesis, repository) if proven else None
        if model and proven:
            model.keep_answers()

    reason = "" if proven else _failure_report(stage, result, settings)
    runs = [*synthesis.runs[:-1], result]
    return Report(
        outcome=result.outcome,
        reason=reason,
        synthesized=synthesis.changed(again=False) if proven else (),
        repaired=synthesis.changed(again=True) if proven else (),
        model_calls=model.calls if model else 0,
        tokens=model.tokens.total() if model else 0,
        tokens_by_state=dict(model.tokens) if model else {},
        program=stage.shelf.uri(program) if program else None,
        runs=tuple(
            RunReport(r.outcome, r.outcome is Outcome.COMPLETED, r.path, None, r.reason)
            for r in runs
        ),
        ok=proven,
    )


def _keep(stage: Stage, synthesis: Synthesis, repository: Repository) -> Program:
    drifts, proofs = stage.shelf.drifts(), stage.shelf.proofs()
    synthesis.learn_from(drifts.values())
    proof = {stage.job.app_version: time.time()}
    stored = (revision for known in synthesis.stored.values() for revision in known)
    replayed = [replace(r, proofs=proof) for r in stored if r.id in proofs.values()]
    repository.save([*synthesis.made, *synthesis.used, *replayed])
    program = freeze(synthesis.nfa, stage.shelf, repository)
    for key in drifts | proofs:
        stage.store.delete(key)
    return program


def freeze(nfa: Nfa, shelf: Shelf, repository: Repository) -> Program:
    keys = [rule.key for rule in nfa.states]
    known = repository.variants(shelf.app, keys, shelf.app_version)
    program = Program(
        nfa=nfa,
        variants={
            r.name: tuple(v.state for v in known[r.key]) for r in nfa.states if r.key in known
        },
        provisional=tuple(sorted(v.id for each in known.values() for v in each if not v.proofs)),
    )
    shelf.freeze(program)
    return program


def _failure_report(stage: Stage, result: RunResult, settings: Settings) -> str:
    reason = stage.explain(result)
    if result.outcome is Outcome.DRIFTED and not (settings.model or "NETGENT_MODEL" in reason):
        reason += "\n  Quote the page's own words, or set NETGENT_MODEL to let a model choose."
    if not result.attachments or result.outcome is Outcome.UNREACHABLE:
        return reason
    failures = DirectoryStore(settings.home / "failures" / new_run_id())
    for name, data in (result.attachments | {"report.txt": f"{reason}\n".encode()}).items():
        failures.write(name, data)
    shown = SCREENSHOT if SCREENSHOT in result.attachments else "report.txt"
    return f"{reason}\n  The page: {failures.uri(shown)}"
