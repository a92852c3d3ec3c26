"""Which state a page calls for: a pure decision."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from netgent.states.concrete import Absent, ConcreteState, Elsewhere, Holds
from netgent.states.evidence import holds, is_literal
from netgent.states.finding import find
from netgent.states.locating import detects, first_target, locate
from netgent.states.matching import Focus
from netgent.states.page import Page
from netgent.workflow.cues import Shown
from netgent.workflow.nfa import Rule


class Choice(Struct, frozen=True):
    rule: Rule
    variant: int | None
    """None if the rule's words fit the page, but none of its concrete states does."""
    also: tuple[str, ...] = ()
    """The states that held too, and lost by precedence."""
    doubtful: bool = False
    """Nothing on the page bears out the rule's `when`, or it would end the run on a description."""


def holding(variants: Sequence[ConcreteState], page: Page, focus: Focus) -> int | None:
    """Of the variants whose detectors hold, the one with the most targets on the page."""
    held = [n for n, v in enumerate(variants) if all(detects(d, page, focus) for d in v.detectors)]

    def found(n: int) -> int:
        return sum(bool(a.locator and locate(a.locator, page, focus)) for a in variants[n].actions)

    return max(held, key=found) if len(held) > 1 else next(iter(held), None)


def _ruled_out(variants: Sequence[ConcreteState], page: Page, focus: Focus) -> bool:
    """The page is known to be another state's."""
    negatives = (d for v in variants for d in v.detectors if isinstance(d, Absent | Elsewhere))
    return any(not detects(detector, page, focus) for detector in negatives)


def words_fit(rule: Rule, page: Page, focus: Focus) -> bool:
    if rule.when is not None and not holds(rule.when, page):
        return False
    if not (first := first_target(rule.steps)):
        return True
    if selected := page.selected.get(first[0].selector):
        return not selected.covered
    if first[0].selector and not first[0].label:
        return False
    found = find(*first, page, focus)
    return found is not None and not found.element.covered


def _insists(rule: Rule, later: Rule, page: Page) -> bool:
    """A rule whose `when` holds is not passed over just because its target is missing."""
    cue = rule.when
    if cue is None or rule.interrupt or not (later.may_end or rule.optional):
        return False
    vague = isinstance(cue, Shown) and not (cue.target.kind or cue.status or cue.target.quoted)
    return not vague and holds(cue, page)


def choose(
    rules: Sequence[Rule], variants: Mapping[str, Sequence[ConcreteState]], page: Page, focus: Focus
) -> Choice | None:
    """`rules` are in order of precedence, and all have their parameters filled in."""
    choices, passed = list[Choice](), list[Rule]()
    for rule in rules:
        known = variants.get(rule.name, ())
        variant = holding(known, page, focus)
        if variant is None and _ruled_out(known, page, focus):
            continue
        if variant is None and not words_fit(rule, page, focus):
            passed.append(rule)
        elif not any(_insists(earlier, rule, page) for earlier in passed):
            detectors = () if variant is None else known[variant].detectors
            unseen = variant is not None and not any(isinstance(d, Holds) for d in detectors)
            loose_end = rule.end and not rule.steps and not is_literal(rule.when)
            doubtful = rule.when is not None and (unseen or loose_end)
            choices.append(Choice(rule, variant, doubtful=doubtful))
    if not choices:
        return None
    best = min(choices, key=lambda choice: choice.doubtful)
    also = tuple(choice.rule.name for choice in choices if choice is not best)
    return Choice(best.rule, best.variant, also, best.doubtful)
