"""Makes a state from the page that a drifted run kept, for a branch too rare to meet again."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from netgent.executor.choice import choose
from netgent.states.concrete import Action, ConcreteState, Holds, abstract
from netgent.states.locating import first_target, locate
from netgent.states.matching import NO_FOCUS
from netgent.states.program import Drift
from netgent.synthesis.detectors import with_entry
from netgent.synthesis.grounding import Scene, ground
from netgent.workflow.nfa import Nfa, Rule
from netgent.workflow.steps import Type, target_of
from netgent.workflow.values import fill


def from_snapshot(
    drift: Drift, nfa: Nfa, known: Mapping[str, Sequence[ConcreteState]]
) -> tuple[Rule, ConcreteState, ConcreteState | None] | None:
    """The rule, its provisional state, and the revision that this replaces."""
    scene = Scene(drift.page, NO_FOCUS, drift.params)
    if drift.state and drift.step and known.get(drift.state):
        rule, variants, first = nfa.rule(drift.state), known[drift.state], drift.step - 1
        if any(_works(variant.actions[first], scene) for variant in variants):
            return None
        actions = _grounded(variants[0].actions, first, scene)
        made = replace(variants[0], actions=actions)
        return (rule, made, variants[0]) if _works(actions[first], scene) else None
    last = next((name for name in reversed(drift.path) if not nfa.rule(name).interrupt), None)
    rules = [rule.filled(drift.params) for rule in nfa.available(last, Counter(drift.path))]
    filled = {name: fill(tuple(variants), drift.params) for name, variants in known.items()}
    choice = choose(rules, filled, drift.page, NO_FOCUS)
    if choice is None or choice.variant is not None or choice.doubtful:
        return None
    rule = nfa.rule(choice.rule.name)
    parent = next(iter(known.get(rule.name, ())), None)
    actions = _grounded(parent.actions if parent else tuple(map(abstract, rule.steps)), 0, scene)
    if first_target(rule.steps) and not _works(actions[0], scene):
        return None
    cue = () if rule.when is None else (Holds(rule.when),)
    return rule, ConcreteState(with_entry(cue, actions), actions, drift.page.path), parent


def _works(action: Action, scene: Scene) -> bool:
    return bool(
        action.locator and locate(fill(action.locator, scene.params), scene.page, scene.focus)
    )


def _grounded(actions: Sequence[Action], first: int, scene: Scene) -> tuple[Action, ...]:
    """The snapshot shows one page, so it speaks only up to the first step that may leave it."""
    made = list(actions)
    for n in range(first, len(made)):
        if target_of(made[n].step) and not _works(made[n], scene):
            made[n] = (ground(made[n], scene) or (made[n],))[0]
        if not (isinstance(made[n].step, Type) and (locator := made[n].locator)):
            break
        if found := locate(fill(locator, scene.params), scene.page, scene.focus):
            used = scene.focus.used | {found[0].key}
            scene = Scene(scene.page, replace(scene.focus, field=found[0], used=used), scene.params)
    return tuple(made)
