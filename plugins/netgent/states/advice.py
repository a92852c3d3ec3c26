"""Says what on a page came closest to a target that was not found."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from netgent.states.evidence import holds
from netgent.states.finding import find
from netgent.states.locating import first_target, purpose_of
from netgent.states.matching import leader, rank, usable_for
from netgent.states.page import Page
from netgent.workflow.nfa import Rule
from netgent.workflow.steps import Step, target_of

_SHOWN = 4
NOT_YET_MADE = (
    "its words fit the page, but it was not synthesized for this one. Run `netgent synthesize`."
)


def closest(step: Step, page: Page, *, not_yet_made: bool = False) -> str:
    target, purpose = target_of(step), purpose_of(step)
    assert target
    ranked = rank(target, purpose, page)
    names = list(dict.fromkeys(str(candidate.element) for candidate in ranked))[:_SHOWN]
    if ranked and not leader(ranked) and target.nth is None:
        return (
            f'"{target.phrase}" could be any of {len(ranked)}: {", ".join(names)}.\n'
            '  Say which, as in: the first one, or the one next to "some text".'
        )
    if not_yet_made and find(target, purpose, page):
        return NOT_YET_MADE
    wanted = (target.label or target.phrase).casefold()
    others = {str(e): e.name.casefold() for e in usable_for(purpose, page) if e.name}
    alike = sorted(others, key=lambda e: -SequenceMatcher(None, wanted, others[e][:60]).ratio())
    nearest = ", ".join(list(dict.fromkeys(names + alike))[:_SHOWN]) or "nothing of that kind"
    return f'nothing on the page is known to be "{target.phrase}".\n  Closest: {nearest}.'


def nothing_fits(rules: Sequence[Rule], page: Page) -> tuple[str | None, str]:
    """The state most likely meant, if there is one, and why it could not be entered."""
    for rule in rules:
        if rule.when is None or holds(rule.when, page):
            first = first_target(rule.steps)
            if first and not find(*first, page):
                return rule.name, closest(rule.steps[0], page)
            if first and (found := find(*first, page)) and found.element.covered:
                return rule.name, f"the {found.element} is covered. Add a rule for what covers it."
            return rule.name, NOT_YET_MADE
    headings = [f'"{e.name[:60]}"' for e in page.with_role("heading")][:3]
    seen = f", with the heading {', '.join(headings)}" if headings else ""
    names = ", ".join(f'"{rule.name}"' for rule in rules[:8]) or "none"
    return None, (
        f'no rule fits the page "{page.title[:80]}" at {page.path}{seen}.\n'
        f"  States that could come next: {names}."
    )
