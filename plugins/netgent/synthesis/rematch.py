"""Knows an element again after a redesign, by many properties at once, as Similo does."""

import math
from collections.abc import Callable
from difflib import SequenceMatcher

from msgspec.structs import replace

from netgent.states.concrete import Likeness
from netgent.states.matching import Candidate, Focus, Purpose, leader, narrow, rank
from netgent.states.naming import Fit, is_opposed, name_fit
from netgent.states.page import CONTROLS, Element, Page
from netgent.states.urls import without_values
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, plain

_ALIKE = 0.5
_SIMILARITY_POINTS = 30
_MOST_NEIGHBOURS = 150


def _known_as(element: Element) -> str:
    return f"{element.role} {plain(element.name)[:60]}"


def likeness_of(element: Element, page: Page, mask: Callable[[str], str]) -> Likeness:
    """Names are masked first, since a secret cannot be known again once it is cut and folded."""
    nearest = sorted(page.with_role(*CONTROLS), key=lambda other: -element.shared_depth(other))
    names = dict.fromkeys(
        _known_as(replace(other, name=mask(other.name))) for other in nearest if other.name
    )
    names.pop(_known_as(element), None)
    kept = Element(
        0,
        element.role,
        element.path,
        **{name: getattr(element, name) for name in _PROPERTIES},
        href=element.href and without_values(element.href),
    )
    return Likeness(kept, tuple(sorted(list(names)[:_MOST_NEIGHBOURS])))


_PROPERTIES = ("name", "hints", "context", "shape", "region", "tag", "box", "submits")


def _overlap(one: str, other: str) -> float:
    a, b = set(canonical(one)), set(canonical(other))
    return len(a & b) / len(a | b) if a | b else 1.0


def _same_destination(old: Element, new: Element) -> bool:
    there = old.href.split("/", 3)[3:]
    plain_link = bool(there) and "?" not in old.href and "#" not in new.href and "?" not in new.href
    return plain_link and there == new.href.split("/", 3)[3:]


def similarity(old: Element, new: Element) -> float:
    """From 0 to 1. What redesigns tend to keep weighs most."""
    distance = math.dist(old.box[:2], new.box[:2])
    weighted = [
        (1.5, old.role == new.role),
        (1.5, max(_overlap(old.name, new.name), SequenceMatcher(None, old.name, new.name).ratio())),
        (1.5, _overlap(old.hints, new.hints)),
        (1.5 * old.submits, new.submits),
        (1.5 * bool(old.href), _same_destination(old, new)),
        (1.0, old.tag == new.tag),
        (1.0, old.region == new.region),
        (0.5, _overlap(old.context, new.context)),
        (0.5, SequenceMatcher(None, old.shape, new.shape).ratio()),
        (0.5, old.shared_depth(new) / max(old.path.count("."), 1)),
        (0.5, math.exp(-distance / 200)),
    ]
    return sum(weight * score for weight, score in weighted) / sum(w for w, _ in weighted)


def is_neighbour(likeness: Likeness, element: Element) -> bool:
    return bool(element.name) and _known_as(element) in likeness.neighbours


def _by_markup_alone(candidate: Candidate, target: Target) -> bool:
    return not name_fit(target, replace(candidate.element, hints=""))


def rematch(
    likeness: Likeness, target: Target, purpose: Purpose, page: Page, focus: Focus
) -> Candidate | None:
    """The element that is most like the old one, among those that still fit the sentence."""
    old = likeness.element
    candidates = rank(target, purpose, page, focus)
    if old.role == "link":
        # A link changes nothing, so it may be followed under any name if it leads where it did.
        links = [e for e in narrow(target, page.with_role("link"), page, focus) if e.name]
        same = (e for e in links if _same_destination(old, e) and not is_opposed(target, e.name))
        candidates += [Candidate(link, Fit.PART, Fit.PART) for link in same]
    scored = []
    for candidate in candidates:
        element, alike = candidate.element, similarity(old, candidate.element)
        inert = element.role not in CONTROLS and old.role in CONTROLS
        fits = candidate.fit >= Fit.NEARLY or alike >= _ALIKE
        # An id outlives its field, so it does not count against a name that says otherwise.
        same_type = element.tag == old.tag and old.tag in ("email", "password")
        renamed = element.role == "field" and element.name and element.name != old.name
        inherited = renamed and _by_markup_alone(candidate, target) and not same_type
        if fits and not (inert or inherited or is_neighbour(likeness, element)):
            bonus = round(_SIMILARITY_POINTS * alike)
            scored.append(replace(candidate, score=candidate.score + bonus))
    return leader(sorted(scored, key=lambda candidate: -candidate.score))
