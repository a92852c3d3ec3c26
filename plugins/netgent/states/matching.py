"""Ranks a page's elements against a target, by name, role, scope and situation."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from netgent.states.exclusions import not_ruled_out
from netgent.states.index import index_of
from netgent.states.lists import by_shape, pick
from netgent.states.naming import Fit, group_fit, is_opposed, name_fit
from netgent.states.page import CHROME, CONTROLS, Element, Page
from netgent.states.rows import beside_closest, foremost, holders_of, without_namesakes
from netgent.states.seeking import adjusts_something_else, means_seek_bar
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, contains, stand_ins, word_set

Purpose = Literal["click", "choose", "type", "tick", "slide", "upload", "see", "read"]

CLEAR_LEAD = 5
_PRESSABLE = {"button": 0, "link": 0, "tab": 0, "option": 0, "control": 0, "dropdown": 3}
_PRESSABLE |= {"checkbox": 3, "radio": 3}
_INERT = {"heading": 22, "text": 24, "image": 24}
_CONTAINERS = dict.fromkeys(("form", "dialog", "menu", "list", "table", "section", "item"), 0)
_ANYTHING = dict.fromkeys((*CONTROLS, *_INERT, "message", "player"), 0) | _CONTAINERS
# The roles that each purpose and each kind can mean, with what each costs.
_PURPOSES: dict[Purpose, dict[str, int]] = {
    "click": _PRESSABLE | _INERT | {"field": 14, "player": 14, "slider": 14, "file": 14},
    "choose": dict.fromkeys(_PRESSABLE, 6) | _INERT | {"option": 0, "radio": 0, "checkbox": 0},
    "type": {"field": 0},
    "tick": {"checkbox": 0, "switch": 0, "radio": 0, "option": 8, "button": 8, "control": 8},
    "slide": {"slider": 0},
    "upload": {"file": 0, "button": 12, "control": 12, "link": 12},
    "see": _ANYTHING,
    "read": _ANYTHING,
}
_KINDS = {
    "button": dict.fromkeys(_PRESSABLE, 8) | {"button": 0, "control": 3, "file": 8, "switch": 3},
    "icon": dict.fromkeys(_PRESSABLE, 0) | {"image": 0, "switch": 3},
    "link": dict.fromkeys(_PRESSABLE, 8) | {"link": 0, "control": 3},
    "field": {"field": 0, "dropdown": 8, "checkbox": 8, "file": 0, "slider": 8},
    "checkbox": {"checkbox": 0, "switch": 3, "radio": 8, "button": 8, "option": 8, "control": 8},
    "radio": {"radio": 0, "option": 8, "checkbox": 8},
    "dropdown": {"dropdown": 0, "list": 6, "field": 6, "button": 6, "control": 6, "link": 8},
    "menu": dict.fromkeys(_PRESSABLE, 0) | {"menu": 0, "list": 6},
    "option": dict.fromkeys(_PRESSABLE, 6) | {"option": 0, "radio": 0, "text": 6},
    "tab": dict.fromkeys(_PRESSABLE, 6) | {"tab": 0},
    "slider": {"slider": 0},
    "heading": {"heading": 0},
    "image": {"image": 0, "link": 6, "button": 6, "control": 6},
    "form": {"form": 0, "dialog": 6, "section": 6},
    "dialog": {"dialog": 0, "message": 6, "section": 8},
    "message": {"message": 0, "text": 6, "heading": 6, "dialog": 6},
    "player": {"player": 0},
    "table": {"table": 0},
    "list": {"list": 0, "dropdown": 0, "table": 6, "section": 6, "menu": 6},
}


class Candidate(Struct, frozen=True):
    element: Element
    fit: int
    score: int


class Focus(Struct, frozen=True):
    """What a run knows that a page does not show."""

    field: Element | None = None
    """The field last typed into, on this document."""
    used: frozenset[tuple[int, int]] = frozenset()
    """The fields typed into so far."""
    draw: float = 0.0
    """From 0 to 1, for a target that is picked at random."""
    passed: int = 0
    """How many items of a list were on its earlier pages."""


NO_FOCUS = Focus()
NEXT_PAGE = Target("next page", "next", noun="page")


def usable_for(purpose: Purpose, page: Page) -> list[Element]:
    """The elements that are made for a purpose."""
    roles = (role for role, cost in _PURPOSES[purpose].items() if cost < _INERT["heading"])
    return page.with_role(*roles)


def rank(
    target: Target, purpose: Purpose, page: Page, focus: Focus = NO_FOCUS, *, hidden: bool = False
) -> list[Candidate]:
    """Everything that could be meant, best first."""
    costs, kind_costs = _PURPOSES[purpose], _KINDS.get(target.kind)
    candidates = []
    phrases = (target.label, target.phrase, *target.others, *stand_ins(target.label))
    # A script without spaces has no words to look up.
    worded = target.label and all(phrase.isascii() for phrase in phrases[: 2 + len(target.others)])
    # A thing of another kind counts only if the kind's word is in its name, as in "Search box".
    roles = costs.keys() & kind_costs if kind_costs and target.quoted else costs
    for element in index_of(page).mentioning(phrases, roles) if worded else page.elements:
        if element.hidden != hidden or element.role not in costs:
            continue
        if element.within_control and purpose not in ("see", "read"):
            continue
        if purpose == "tick" and element.checked is None:
            continue
        fit = _fit(target, element, purpose, page)
        of_kind = kind_costs is None or element.role in kind_costs
        if fit and (of_kind or fit == Fit.WHOLE):
            cost = costs[element.role] + (kind_costs or {}).get(element.role, 0)
            if costs[element.role] < _INERT["heading"] or fit >= Fit.SYNONYM:
                score = fit - cost + _situation(target, element, page, focus)
                candidates.append(Candidate(element, fit, score))
    inside = {e.key for e in narrow(target, [c.element for c in candidates], page, focus)}
    kept = [c for c in candidates if c.element.key in inside or _names_its_scope(target, c)]
    return sorted(kept, key=lambda candidate: -candidate.score)


def _names_its_scope(target: Target, candidate: Candidate) -> bool:
    """ "Terms of use" is one name, though it reads as a thing in a place."""
    whole = set(canonical(target.phrase)) - word_set("harmless")
    named = any(whole <= set(canonical(name)) for name in candidate.element.names)
    return bool(target.scope) and not target.quoted and named


def _fit(target: Target, element: Element, purpose: Purpose, page: Page) -> int:
    name = element.name
    if not (name.startswith(target.starts) and name.endswith(target.ends)):
        folded = name.casefold()
        if not (folded.startswith(target.starts.casefold()) and folded.endswith(target.ends)):
            return Fit.NONE
    if (
        element.role == "slider"
        and means_seek_bar(target, page)
        and adjusts_something_else(element)
    ):
        return Fit.NONE
    if not target.label:
        return _kind_fit(target, element, purpose)
    fit = name_fit(target, element)
    if fit < Fit.PART and element.role in ("radio", "checkbox", "option"):
        fit = max(fit, group_fit(target, element, page))
    masked = element.tag == "password"
    if not is_secret(target) if masked else "password" in canonical(target.label):
        return fit if fit >= Fit.PART else Fit.NONE
    if fit < Fit.MARKUP and purpose == "read" and not target.quoted:
        # What is to be read is named for what it is, not for what it says.
        marked = canonical(element.hints + " title headline" * (element.tag == "h1"))
        return Fit.MARKUP if set(canonical(target.label)) <= set(marked) else fit
    if fit < Fit.MARKUP and _signs_in(target, element, page):
        return Fit.MARKUP
    if fit < Fit.PART and element.role in (*_CONTAINERS, "message") and purpose != "read":
        others = () if target.quoted else stand_ins(target.label)
        wording = f"{element.name} {element.text} {element.hints}"
        if any(contains(wording, label) for label in (target.label, *target.others, *others)):
            return Fit.MARKUP
        if set(canonical(target.label)) <= set(canonical(wording)) and not target.quoted:
            return Fit.MARKUP
    if not fit and element.role == "field" and not masked:
        around = set(canonical(f"{element.hints} {element.context}"))
        for_prose = purpose == "type" and element.tag == "textarea" and not target.quoted
        akin = for_prose and any(contains(name, other) for other in stand_ins(target.label))
        return Fit.STAND_IN * (akin or set(canonical(target.label)) <= around)
    return fit


def _kind_fit(target: Target, element: Element, purpose: Purpose) -> int:
    if target.kind == "section" and purpose == "click":
        named = 8 * contains(element.name, target.phrase)
        return (Fit.PART + named) * (element.expanded is False)
    if target.kind == "menu" and purpose == "click":
        return name_fit(Target(target.phrase, target.phrase), element)
    if target.kind == "menu" and element.role == "menu":
        return Fit.PART + 8 * contains(f"{element.tag} {element.hints}", target.phrase)
    if target.kind == "image" and purpose == "click" and element.pictured:
        return Fit.PART
    cost = _KINDS.get(target.kind, {}).get(element.role)
    listed = target.kind == "option" and (target.starts or target.ends)
    return Fit.PART * (cost == 0 or (cost is not None and bool(listed) and element.role != "text"))


def is_secret(target: Target) -> bool:
    return not set(canonical(target.label)).isdisjoint(word_set("secret"))


def _signs_in(target: Target, element: Element, page: Page) -> bool:
    """Whatever it is called, the one button that sends a password form signs in."""
    if canonical(target.label) != canonical("sign in") or not element.submits:
        return False
    peers = [e for e in page.with_role("field", "button") if e.form == element.form]
    alone = sum(e.submits for e in peers) == sum(e.tag == "password" for e in peers) == 1
    creates = not {"sign_up", "create"}.isdisjoint(canonical(element.name))
    terse = len(canonical(element.name)) <= 2
    return alone and terse and not creates and not is_opposed(target, element.name)


def _situation(target: Target, element: Element, page: Page, focus: Focus) -> int:
    score = -12 * element.covered - 3 * element.disabled + 6 * (element.region == "dialog")
    score -= 6 * (element.region == "footer") + 6 * element.readonly
    if (field := focus.field) and element.role != "link":
        beside = element.form == field.form if field.form else element.shared_depth(field) > 1
        score += 8 * beside + 6 * (beside and element.submits)
    if element.role == "field":
        searches = "search" in canonical(f"{element.name} {element.hints}")
        score -= 10 * (element.key in focus.used) + 6 * (element.region in CHROME)
        score -= 6 * (searches and not target.label)
        if element.current and element.key not in focus.used and not searches:
            # The page has just opened this box, or put the cursor in it.
            score += 6 if element.name and element.tag != "textarea" else 24
    if target.kind == "item" and target.label and (noun := set(canonical(target.noun))):
        # Of two links called Harbour, "the Harbour album" is the one that is marked as an album.
        score += 6 * (noun <= set(canonical(f"{element.hints} {element.context}")))
    if element.role == "slider" and not target.label:
        words = set(canonical(f"{element.name} {element.hints}"))
        score += 10 * bool(words & word_set("seeking"))
    if target.place:
        (left, top, width, height), (across, down) = element.box, page.viewport
        x, y = (left + width / 2) / across, (top + height / 2) / down
        sides = {"left": 1 - x, "right": x, "top": 1 - y, "bottom": y}
        score += round(sum(16 * min(sides.get(side, 0), 1) for side in target.place.split()))
    return score


def narrow(target: Target, pool: Sequence[Element], page: Page, focus: Focus) -> list[Element]:
    """Those of `pool` that are in or beside the target's scope, and are not ruled out."""
    scope, pool = target.scope, not_ruled_out(target, pool, page)
    if scope is None or not pool:
        return list(pool)
    if scope.nth is not None or (scope.kind == "item" and not scope.label):
        return _in_nth_item(scope, pool, page, focus)
    anchors = rank(scope, "see", page, focus)
    anchors = [a for a in anchors if a.fit >= Fit.MARKUP or not scope.quoted]
    if scope.quoted and all(anchor.fit < Fit.SYNONYM for anchor in anchors):
        own = {e.key for e in without_namesakes(scope, [a.element for a in anchors], page)}
        anchors = [anchor for anchor in anchors if anchor.element.key in own]
    for tier in sorted({anchor.fit for anchor in anchors}, reverse=True):
        fitting = foremost([anchor.element for anchor in anchors if anchor.fit == tier], page)
        holders = [a for a in fitting if not any(b is not a and a.holds(b) for b in fitting)]
        if tier >= Fit.PART or scope.kind in ("dialog", "form", "menu"):
            holders = fitting
        found = [e for e in pool if any(a.holds(e) and a is not e for a in holders)]
        found = found or beside_closest(fitting, pool, page)
        if found or tier >= Fit.SYNONYM:
            return found
    return []


def _in_nth_item(scope: Target, pool: Sequence[Element], page: Page, focus: Focus) -> list[Element]:
    holders = holders_of(pool)

    def filled(group: list[Element]) -> tuple[int, int]:
        return sum(item.path in holders for item in group), -len(group[0].path)

    groups = [group for group in by_shape(page.with_role("item")) if filled(group)[0]]
    if scope.nth is None:
        return list(pool)
    if not groups:
        # The items of a thread lie inside each other, so only their controls repeat.
        noun = set(canonical(scope.noun))
        marked = noun and all(noun <= set(canonical(element.context)) for element in pool)
        alike = len({(element.name, element.hints) for element in pool}) == 1
        chosen = pick(sorted(pool, key=page.elements.index), scope, focus.draw)
        return [chosen] if chosen and (len(pool) == 1 or (marked and alike)) else []
    item = pick(not_ruled_out(scope, max(groups, key=filled), page), scope, focus.draw)
    inside = [element for element in pool if item and item.holds(element)]
    return inside[:1] if len({element.name for element in inside}) == 1 else inside


def interchangeable(one: Element, other: Element) -> bool:
    if one.holds(other) or other.holds(one):
        return True
    if one.href.startswith("http") and not one.href.endswith("#"):
        return one.href == other.href
    twins = (one.role, one.name, one.hints, one.form) == (
        other.role,
        other.name,
        other.hints,
        other.form,
    )
    siblings = one.path.rsplit(".", 2)[:-2] == other.path.rsplit(".", 2)[:-2]
    return twins and one.role == "button" and siblings


def leader(candidates: Sequence[Candidate]) -> Candidate | None:
    """The best, if it is clearly ahead of all that are not the same thing."""
    if not candidates:
        return None
    best = candidates[0]
    rivals = (c for c in candidates[1:] if best.score - c.score < CLEAR_LEAD)
    return best if all(interchangeable(best.element, c.element) for c in rivals) else None
