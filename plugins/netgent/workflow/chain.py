"""Makes states of a plain sequence of steps."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Cue, Moment, Shown, Target
from netgent.workflow.describing import describe_step
from netgent.workflow.endings import failure_of
from netgent.workflow.nfa import Nfa, Rule
from netgent.workflow.values import find_all
from netgent.workflow.words import canonical, word_set

_LONGEST_NAME = 60


def _is_about_consent(cue: Cue) -> bool:
    """A consent banner comes when it likes, not where the steps happen to mention it."""
    words = {word for target in find_all(Target, cue) for word in canonical(target.phrase)}
    return isinstance(cue, Shown) and not words.isdisjoint(word_set("consent"))


def _continues(rule: Rule, step: s.Step) -> bool:
    """A form is one state, and so is whatever needs nothing new on the page."""
    if rule.when is not None:
        return False
    filling = isinstance(rule.steps[-1], s.Type | s.Tick)
    return filling or not (s.target_of(step) or isinstance(step, s.If | s.Goal))


def chain(steps: Sequence[s.Step]) -> tuple[Nfa, dict[str, list[int]]]:
    """The NFA, and for each state's steps their places in `steps`."""
    rules: list[Rule] = []
    places: list[list[int]] = []
    for place, step in enumerate(steps):
        if isinstance(step, s.If) and not step.otherwise and step.steps:
            interrupt = step.whenever or _is_about_consent(step.cue)
            rule = Rule(name="", when=step.cue, steps=step.steps, fail=failure_of(step.steps))
            rules.append(replace(rule, interrupt=interrupt, optional=True))
            places.append([place] * len(step.steps))
        elif rules and _continues(rules[-1], step):
            rules[-1] = replace(rules[-1], steps=(*rules[-1].steps, step))
            places[-1].append(place)
        else:
            rules.append(Rule(name="", steps=(step,)))
            places.append([place])
    rules = _named(rules)
    if not rules or rules[-1].optional:
        rules.append(Rule(name="End", when=Moment("loaded")))
        places.append([])
    linked = [
        rule if rule.interrupt else replace(rule, next=_leading(rules[n:]), end=n == len(rules))
        for n, rule in enumerate(rules, 1)
    ]
    nfa = Nfa(states=tuple(linked), first=_leading(rules))
    return nfa, {rule.name: where for rule, where in zip(rules, places, strict=True)}


def _named(rules: list[Rule]) -> list[Rule]:
    seen, named = Counter[str](), []
    for rule in rules:
        words = describe_step(rule.steps[0], brief=True).replace('"', "")[:_LONGEST_NAME].strip()
        name = words[0].upper() + words[1:]
        seen[name] += 1
        named.append(replace(rule, name=name if seen[name] == 1 else f"{name} #{seen[name]}"))
    return named


def _leading(rules: Sequence[Rule]) -> tuple[str, ...]:
    """The optional steps at the front, and the first that is not."""
    names = []
    for rule in rules:
        if not rule.interrupt:
            names.append(rule.name)
        if not rule.optional:
            break
    return tuple(names)
