"""Writes locators, and finds their elements again."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from netgent.states.concrete import Absent, Detector, Elsewhere, Holds, Locator, Present
from netgent.states.evidence import holds
from netgent.states.exclusions import not_ruled_out
from netgent.states.finding import find, members
from netgent.states.index import index_of
from netgent.states.lists import by_shape, distinct, pick
from netgent.states.matching import Candidate, Focus, Purpose, leader, narrow, rank
from netgent.states.naming import Fit, is_captioned, name_fit
from netgent.states.page import Element, Page
from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.values import placeholders
from netgent.workflow.words import canonical

_PURPOSES: dict[type, Purpose] = {
    s.Type: "type",
    s.Choose: "choose",
    s.Tick: "tick",
    s.Slide: "slide",
    s.Upload: "upload",
    s.Scroll: "see",
    s.Extract: "read",
}


def purpose_of(step: s.Step) -> Purpose:
    return _PURPOSES.get(type(step), "click")


def first_target(steps: Sequence[s.Step]) -> tuple[Target, Purpose] | None:
    """What must be on the page before these steps can begin. A player's controls come and go."""
    step = steps[0] if steps else None
    if (
        step is None
        or isinstance(step, s.Answer)
        or (isinstance(step, s.Slide) and not step.target.label)
    ):
        return None
    if isinstance(step, s.Choose) and step.target:
        return step.target, "see"
    target = s.target_of(step)
    return (target, purpose_of(step)) if target else None


def by_selector(step: s.Step) -> Locator | None:
    target = s.target_of(step)
    return Locator("element", target, purpose_of(step)) if target and target.selector else None


def locator_for(written: Target, target: Target, purpose: Purpose, found: Candidate) -> Locator:
    """`written` is the target with its parameters still unfilled."""
    element = found.element
    base = Locator(element.role, written, purpose, region=element.region)
    counted = (target.nth is not None and found.fit != Fit.WHOLE) or target.every
    if placeholders((written.label, written.starts, written.ends)):
        return replace(base, least_fit=min(found.fit, Fit.SAME - 2))
    if found.fit == Fit.WHOLE and not (counted or target.label):
        return replace(base, name=element.name, target=replace(written, nth=None))
    if counted or not target.label:
        listed = target.kind in ("", "item", "link") and not target.quoted
        if listed and element.role != "player":
            return replace(base, shape=element.shape)
        return replace(base, least_fit=Fit.STAND_IN)
    if is_captioned(target, element) and name_fit(target, replace(element, caption="")) < found.fit:
        # Its own text is its value.
        return replace(base, least_fit=min(found.fit, Fit.SYNONYM))
    name = max(
        element.names,
        key=lambda each: name_fit(target, replace(element, name=each, aliases=())),
        default="",
    )
    if _varies(name, element, target) or not (name or element.hints):
        return replace(base, least_fit=min(found.fit, Fit.PART - 6))
    if any(letter.isalnum() for letter in name) or not element.hints:
        return replace(base, name=name, target=replace(written, nth=None))
    wanted = set(canonical(target.label))
    telling = [word for word in element.hints.split() if wanted & set(canonical(word))]
    return replace(base, name=name, hints=" ".join(telling) or element.hints)


def _varies(name: str, element: Element, target: Target) -> bool:
    """A count, a time or a blurb in a name will differ tomorrow, and so may what a value shows."""
    numbers = set(re.findall(r"\d+", name)) - set(re.findall(r"\d+", target.phrase))
    shows_value = element.role in ("text", "heading", "message", "item", "table", "list")
    return bool(numbers) or len(name) > len(target.phrase) + 40 or shows_value


def locate(locator: Locator, page: Page, focus: Focus) -> list[Element]:
    """One element, or all of them for a target such as "every price". The locator is filled."""
    target, purpose = locator.target, locator.purpose
    if target.selector:
        return [page.selected[target.selector]] if target.selector in page.selected else []
    if locator.shape:
        pool = page.with_role(locator.role)
        items = distinct(narrow(target, _of_shape(pool, locator.shape), page, focus))
        if target.every or (target.nth is None and len(items) == 1):
            return items
        item = None if target.nth is None else pick(items, target, focus.draw, focus.passed)
        return [item] if item else []
    if locator.name is None:
        if target.every:
            return [e for e in members(target, purpose, page, focus) if e.role == locator.role]
        found = find(target, purpose, page, focus)
        fits = found and found.fit >= locator.least_fit and found.element.role == locator.role
        return [found.element] if found and fits else []
    hints = set(locator.hints.split())
    named = index_of(page).named(locator.role, locator.name)
    pool = [element for element in named if hints <= set(element.hints.split())]
    pool = not_ruled_out(target, pool, page)
    if target.scope and not set(canonical(target.phrase)) <= set(canonical(locator.name)):
        pool = narrow(target, pool, page, focus)
    if target.nth is not None:
        return [item] if (item := pick(pool, target, focus.draw)) else []
    if len(pool) < 2:
        return pool
    best = leader(_by_situation(locator, pool, page, focus))
    return [best.element] if best else []


def list_length(locator: Locator, page: Page, focus: Focus) -> int:
    whole = replace(locator, target=replace(locator.target, nth=None, every=True))
    return len(locate(whole, page, focus))


def _of_shape(pool: Sequence[Element], shape: str) -> list[Element]:
    """If its classes were renamed, the one list whose tags are the same."""
    if same := [element for element in pool if element.shape == shape]:
        return same

    def tags(text: str) -> str:
        return re.sub(r"\.[^>]*", "", text)

    groups = [group for group in by_shape(pool) if tags(group[0].shape) == tags(shape)]
    return groups[0] if len(groups) == 1 and len(groups[0]) > 1 and "li>" in tags(shape) else []


def _by_situation(
    locator: Locator, pool: Sequence[Element], page: Page, focus: Focus
) -> list[Candidate]:
    name = locator.name or ""
    alike = Target(name, name, quoted=True, place=locator.target.place)
    keys = {element.key for element in pool}
    target = alike if name else replace(locator.target, scope=None)
    found = [c for c in rank(target, locator.purpose, page, focus) if c.element.key in keys]
    found = [replace(c, score=c.score + 5 * (c.element.region == locator.region)) for c in found]
    return sorted(found, key=lambda candidate: -candidate.score)


def detects(detector: Detector, page: Page, focus: Focus) -> bool:
    match detector:
        case Holds(cue):
            return holds(cue, page)
        case Present(locators):
            return any(not e.covered for each in locators for e in locate(each, page, focus))
        case Absent(locator):
            return not locate(locator, page, focus)
        case Elsewhere(path):
            return page.path != path
