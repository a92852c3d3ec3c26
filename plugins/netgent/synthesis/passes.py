"""Runs a workflow with a guide until a run needs nothing new: that run is the proving replay."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from netgent.executor.guide import Guide
from netgent.repository.revisions import Revision
from netgent.states.concrete import ConcreteState
from netgent.states.evidence import is_literal
from netgent.states.program import Drift, Program
from netgent.states.run import Outcome, RunResult
from netgent.synthesis.agent import Agent
from netgent.synthesis.detectors import told_apart
from netgent.synthesis.guide import Synthesizer, Visit
from netgent.synthesis.snapshots import from_snapshot
from netgent.workflow.nfa import Nfa, Rule

MOST_PASSES = 5


@dataclass
class Synthesis:
    """What one call has learned. Nothing of it is stored unless its last run completed."""

    nfa: Nfa
    app: str
    app_version: str
    stored: Mapping[str, Sequence[Revision]]
    """By rule key."""
    agent: Agent | None
    runs: list[RunResult] = field(default_factory=list)
    made: list[Revision] = field(default_factory=list)
    used: list[Revision] = field(default_factory=list)

    def _revisions(self, rule: Rule) -> list[Revision]:
        new = [revision for revision in reversed(self.made) if revision.rule_key == rule.key]
        return [*new, *self.stored.get(rule.key, ())]

    def _known(self) -> dict[str, list[ConcreteState]]:
        known = {rule.name: [r.state for r in self._revisions(rule)] for rule in self.nfa.states}
        return {name: states for name, states in known.items() if states}

    def _pinned(self) -> set[str]:
        return {r.name for r in self.nfa.states if any(v.pinned for v in self._revisions(r))}

    def changed(self, *, again: bool) -> tuple[str, ...]:
        """The states that were made, for the first time or `again`."""
        keys = {revision.rule_key for revision in self.made}
        rules = (rule for rule in self.nfa.states if rule.key in keys)
        return tuple(rule.name for rule in rules if bool(self.stored.get(rule.key)) == again)

    def prove(
        self, execute: Callable[[Program, Sequence[Guide]], RunResult], participants: int
    ) -> RunResult:
        for _ in range(MOST_PASSES):
            known, pinned = self._known(), self._pinned()
            guides = [Synthesizer(self.nfa, known, pinned, self.agent) for _ in range(participants)]
            program = Program(nfa=self.nfa, variants={n: tuple(v) for n, v in known.items()})
            self.runs.append(result := execute(program, guides))
            visits = [visit for guide in guides for visit in guide.visits]
            if result.outcome is not Outcome.COMPLETED or not (fresh := self._take(visits)):
                return result
        reason = (
            f"it had to be made again in each of {MOST_PASSES} runs, so nothing about it is stable."
            "\n  Quote a label that does not change, or say which one: the first, the last."
        )
        return replace(result, outcome=Outcome.DRIFTED, reason=reason, state=fresh[0], step=None)

    def _take(self, visits: Sequence[Visit]) -> list[str]:
        """Records what a completed run went through, and returns the states that it had to make."""
        fresh, proof = list[str](), {self.app_version: time.time()}
        before = {(r.rule_key, r.id): r for rule in self.nfa.states for r in self._revisions(rule)}
        for visit in visits:
            rule, state = visit.rule, visit.state
            if old := before.get((rule.key, state.id)):
                # An imported revision meets its elements here for the first time.
                seen = old.state if old.proofs else state
                self.used.append(replace(old, proofs=proof, state=seen))
                continue
            if rule.when is not None and not (rule.interrupt or is_literal(rule.when)):
                apart = [v for v in visits if v.rule.name != rule.name and not v.rule.interrupt]
                apart = [v for v in apart if v.rule.max_visits == 1]
                state = told_apart(state, visit.scene, [(v.state, v.scene) for v in apart])
            if all((r.rule_key, r.id) != (rule.key, state.id) for r in self.made):
                cause = "drift" if visit.parent else "new rule"
                self._add(rule, state, visit.parent, cause, visit.means, visit.tokens, proof)
            fresh.append(rule.name)
        return fresh

    def learn_from(self, drifts: Iterable[Drift]) -> None:
        for drift in drifts:
            found = from_snapshot(drift, self.nfa, self._known())
            if found and found[0].name not in self._pinned():
                rule, state, parent = found
                cause = f"the snapshot of run {drift.run_id}"
                self._add(rule, state, parent.id if parent else None, cause, "snapshot", 0, {})

    def _add(
        self,
        rule: Rule,
        state: ConcreteState,
        parent: str | None,
        cause: str,
        means: str,
        tokens: int,
        proofs: dict[str, float],
    ) -> None:
        self.made.append(
            Revision(
                app=self.app,
                rule_key=rule.key,
                name=rule.name,
                parent=parent,
                cause=cause,
                means=means,
                tokens=tokens,
                made_s=time.time(),
                proofs=proofs,
                state=state,
            )
        )
