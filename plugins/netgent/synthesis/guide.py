"""Answers the loop's misses, by the cheapest sure means first."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from netgent.executor.choice import words_fit
from netgent.executor.ending import RunEnded
from netgent.executor.guide import Perform, Stage
from netgent.executor.run import Run
from netgent.executor.secrets import Secrets
from netgent.states.concrete import Action, ConcreteState, Detector, Holds, Likeness, abstract
from netgent.states.evidence import holds, is_only_described
from netgent.states.locating import by_selector, first_target, locate
from netgent.states.matching import NO_FOCUS
from netgent.states.naming import Fit
from netgent.states.page import Element, Page
from netgent.states.run import Outcome
from netgent.synthesis.agent import Agent
from netgent.synthesis.detectors import reworded, with_entry
from netgent.synthesis.grounding import Scene, ground
from netgent.synthesis.links import follow_likely_link
from netgent.synthesis.probing import probe, scene_of
from netgent.synthesis.rematch import likeness_of
from netgent.synthesis.selectors import ground_selected, without_lost_selectors
from netgent.workflow.cues import Shown
from netgent.workflow.nfa import Nfa, Rule
from netgent.workflow.steps import Expect, Goal
from netgent.workflow.values import rewrite

_AFTER_DRIFT_S = 3.0
_NEEDS_MODEL = "Say it more simply, or set NETGENT_MODEL to let a model read it."


@dataclass(frozen=True)
class Visit:
    rule: Rule
    state: ConcreteState
    scene: Scene
    parent: str | None
    means: str
    tokens: int


class Synthesizer:
    """The guide of one run."""

    def __init__(
        self,
        nfa: Nfa,
        known: dict[str, list[ConcreteState]],
        pinned: Collection[str],
        agent: Agent | None,
    ) -> None:
        self._nfa = nfa
        self._known = known
        self._pinned = pinned
        self._agent = agent
        self.decides_all = bool(agent and agent.decides_all)
        self._local = not self.decides_all
        self._means = defaultdict[str | None, set[str]](set)
        self._parents: dict[str, str] = {}
        self.visits: list[Visit] = []

    def propose(
        self, rules: Sequence[Rule], run: Run, stage: Stage, perform: Perform
    ) -> tuple[Rule, ConcreteState] | None:
        rules = [rule for rule in rules if rule.name not in self._pinned]
        page = run.sight.page
        claiming = [r for r in rules if r.when is None or holds(run.filled(r.when), page)]
        for rule in rules if self._local else ():
            if rule in claiming:
                cue = () if rule.when is None else (Holds(rule.when),)
                draft = self._draft(rule, cue, run, stage, perform)
            elif stage >= Stage.IDLE and not any(c.when and not _is_loose_end(c) for c in claiming):
                draft = self._without_evidence(rule, run, stage, perform)
            else:
                continue
            if draft:
                return rule, draft
        if self._agent and rules and (stage >= Stage.IDLE or not self._local):
            return self._by_model(self._agent, rules, claiming, run, perform)
        return None

    def _by_model(
        self,
        agent: Agent,
        rules: Sequence[Rule],
        claiming: Sequence[Rule],
        run: Run,
        perform: Perform,
    ) -> tuple[Rule, ConcreteState] | None:

        def debatable(rule: Rule) -> bool:
            """The page's own words are not a model's to overrule, except to repair a state."""
            if rule in claiming:
                return not self._local
            if rule.when is None or is_only_described(rule.when):
                return True
            return rule.name in self._known and not (rule.fail or _is_loose_end(rule))

        if self._local and any(rule.when and not _is_loose_end(rule) for rule in claiming):
            return None
        offered = [rule for rule in rules if debatable(rule)]
        if not offered or not (selected := agent.select(offered, run)):
            return None
        rule, detectors = selected
        self._means[rule.name].add("model")
        draft = self._draft(rule, detectors, run, Stage.IDLE, perform)
        return (rule, draft) if draft else None

    def _without_evidence(
        self, rule: Rule, run: Run, stage: Stage, perform: Perform
    ) -> ConcreteState | None:
        """A page that is only described is this one if its first target is surely here."""
        scene, first = scene_of(run), first_target(rule.steps)
        if rule.when is None or rule.fail:
            return None
        if self._known.get(rule.name) and (
            cue := reworded(rule.when, scene) or without_lost_selectors(rule.when, scene)
        ):
            self._means[rule.name].add("re-match")
            return self._draft(rule, (Holds(cue),), run, stage, perform)
        asked = isinstance(rule.when, Shown) and rule.when.status == "asked"
        if not (first and is_only_described(rule.when)) or (asked and not first[0].label):
            return None
        found = scene.find(*first)
        sure = found and (
            found.fit >= Fit.NEARLY or (first[0].nth is not None and not rule.interrupt)
        )
        return self._draft(rule, (), run, Stage.QUIET, perform) if sure else None

    def _draft(
        self, rule: Rule, detectors: tuple[Detector, ...], run: Run, stage: Stage, perform: Perform
    ) -> ConcreteState | None:
        """An older revision's actions are kept, so that only what is broken gets made again."""
        scene, parent = scene_of(run), self._nearest(rule, run)
        actions = list(parent.actions if parent else map(abstract, rule.steps))
        if first_target(rule.steps) and not self._reachable(actions[0], run):
            state, run.state = run.state, rule.name
            try:
                first = self.ground(actions[0], run, stage, perform)
            finally:
                run.state = state
            if not first or not self._reachable(first, run):
                return None
            actions[0] = first
        if parent:
            self._parents[rule.name] = parent.id
            run.patience_s = min(run.patience_s, _AFTER_DRIFT_S)
        path = scene.templated(scene.page.path)
        return ConcreteState(with_entry(detectors, actions), tuple(actions), path)

    def _nearest(self, rule: Rule, run: Run) -> ConcreteState | None:
        def found(state: ConcreteState) -> int:
            return sum(self._reachable(action, run) for action in state.actions)

        return max(self._known.get(rule.name, ()), key=found, default=None)

    def _reachable(self, action: Action, run: Run) -> bool:
        locators = [run.filled(each.locator) for each in (action, *action.via) if each.locator]
        found = (
            element for each in locators for element in locate(each, run.sight.page, run.focus)
        )
        return any(not element.covered for element in found)

    def ground(self, action: Action, run: Run, stage: Stage, perform: Perform) -> Action | None:
        if run.state in self._pinned:
            return None
        means, better = self._ground(action, run, stage, perform)
        if better:
            self._means[run.state].add(means)
            if action.locator:
                run.patience_s = min(run.patience_s, _AFTER_DRIFT_S)
        return better

    def _ground(
        self, action: Action, run: Run, stage: Stage, perform: Perform
    ) -> tuple[str, Action | None]:
        if by_selector(action.step):
            if found := ground_selected(action, scene_of(run)):
                return found[1], found[0]
            return "model", self._agent.pick(
                action, run
            ) if self._agent and stage >= Stage.IDLE else None
        if self._local:
            if found := ground(action, scene_of(run)):
                return found[1], found[0]
            if stage < Stage.IDLE:
                return "", None
            if probed := probe(action, run, perform):
                return "rule", probed
            if found := ground(action, scene_of(run), inert=True):
                return found[1], found[0]
        if self._agent:
            return "model", self._agent.pick(action, run)
        if stage == Stage.SETTLED:
            return "embeddings", follow_likely_link(
                action, run, perform, partial(self._wanted_after, action, run)
            )
        return "", None

    def _wanted_after(self, action: Action, run: Run, page: Page) -> set[str]:
        rule = self._nfa.rule(run.state or "")
        rest = (
            rule.steps[rule.steps.index(action.step) + 1 :] if action.step in rule.steps else None
        )
        if rest:
            cue = rest[0].cue if isinstance(rest[0], Expect) else None
            following = [Rule(name=rule.name, when=cue, steps=rest)]
        else:
            following = [] if rest is None else self._nfa.successors(rule.name)
        following = [r.filled(run.plan.params) for r in following if not (r.interrupt or r.fail)]
        return {r.name for r in following if words_fit(r, page, run.focus)}

    def acquainted(self, action: Action, element: Element, run: Run) -> Action:
        return replace(action, likeness=likeness_of(element, run.sight.page, run.plan.secrets.mask))

    def pursue(self, action: Action, run: Run, perform: Perform) -> Action:
        if self._agent is None:
            unread = action.step.text if isinstance(action.step, Goal) else "its condition"
            raise RunEnded(Outcome.DRIFTED, f'"{unread}" cannot be read.\n  {_NEEDS_MODEL}')
        self._means[run.state].add("model")
        return self._agent.pursue(action, run, perform)

    def visited(
        self, rule: Rule, entered: ConcreteState, done: ConcreteState, page: Page, run: Run
    ) -> ConcreteState:
        known = self._known.get(rule.name, [])
        if done not in known:
            detectors = with_entry(done.detectors, done.actions)
            done = _masked(replace(done, detectors=detectors), rule, run.plan.secrets)
        parent = entered.id if entered in known else self._parents.get(rule.name)
        means = "+".join(sorted(self._means.pop(rule.name, {"rule"})))
        tokens = self._agent.take_tokens(rule.name) if self._agent else 0
        self.visits.append(
            Visit(
                rule,
                done,
                Scene(run.plan.secrets.mask(page), NO_FOCUS, run.plan.params),
                parent,
                means,
                tokens,
            )
        )
        return done


def _is_loose_end(rule: Rule) -> bool:
    return rule.end and not rule.steps


def _masked(state: ConcreteState, rule: Rule, secrets: Secrets) -> ConcreteState:
    """A weak secret that is also a word of the rule stays where the state needs it."""

    if secrets.mask(rule) == rule:
        return secrets.mask(state)
    return rewrite(Likeness, secrets.mask, state)
