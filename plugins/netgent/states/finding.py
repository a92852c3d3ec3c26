"""The one element that a target surely means, or the list that it counts in."""

from collections.abc import Sequence

from msgspec.structs import replace

from netgent.states.lists import best_list, distinct, pick
from netgent.states.matching import (
    NO_FOCUS,
    Candidate,
    Focus,
    Purpose,
    is_secret,
    leader,
    narrow,
    rank,
)
from netgent.states.naming import Fit, name_fit
from netgent.states.page import CHROME, Element, Page
from netgent.states.seeking import drawn_seek_bars, means_seek_bar
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, word_set

_CONTENT = ("link", "control", "button", "option")


def members(target: Target, purpose: Purpose, page: Page, focus: Focus) -> list[Element]:
    """In page order, all that a target such as "the third result" or "every price" counts."""
    plain_target = replace(target, nth=None, every=False)
    by_name = target.quoted or target.kind not in ("", "item", "link") or purpose == "type"
    if by_name or target.starts or target.ends or target.label:
        found = rank(plain_target, purpose, page, focus)
        found = [c for c in found if not c.element.covered] or found
        if target.kind == "image" and target.nth is not None and not target.scope:
            # A site's logo is no item of its gallery.
            found = [c for c in found if c.element.region not in CHROME] or found
        good = [
            c.element
            for c in found
            if c.fit >= Fit.MARKUP and found[0].score - c.score < (50 if target.every else 15)
        ]
        repeated = len({e.name for e in good}) == 1 and len(good) > 1 and purpose != "read"
        if good and (by_name or repeated or target.starts or target.ends):
            return distinct(in_order(good, page))
    if by_name and purpose != "read":
        return []
    roles: tuple[str, ...] = ("link",) if target.kind == "link" else _CONTENT
    if purpose in ("read", "see") and target.kind != "link":
        roles = (*roles, "text", "heading", "item")
    pool = narrow(target, page.with_role(*roles), page, focus)
    named = purpose == "see" or (purpose == "read" and bool(target.label))
    if purpose == "read" and target.kind == "link" and not target.label:
        return [link for link in pool if target.scope or link.region not in CHROME]
    if purpose == "read" and target.kind == "item":
        pool = [element for element in pool if element.role == "item"] or pool
    return distinct(best_list(target, pool, page, named))


def in_order(elements: Sequence[Element], page: Page) -> list[Element]:
    keys = {element.key for element in elements}
    return [element for element in page.elements if element.key in keys]


def find(target: Target, purpose: Purpose, page: Page, focus: Focus = NO_FOCUS) -> Candidate | None:
    """The element that the target surely means."""
    counted = target.nth is not None or target.every
    if target.kind == "item" and not (counted or target.label) and purpose in ("click", "choose"):
        # "Open the profile" most likely means a control called Profile.
        called = leader(
            rank(Target(target.noun, target.noun, scope=target.scope), purpose, page, focus)
        )
        if called and called.fit >= Fit.SAME:
            return replace(called, fit=Fit.WHOLE)
    if not counted and (target.label or target.kind != "item"):
        ranked = rank(target, purpose, page, focus)
        if not ranked and purpose == "slide" and means_seek_bar(target, page):
            bars = narrow(target, drawn_seek_bars(page), page, focus)
            ranked = [Candidate(bar, Fit.MARKUP, Fit.MARKUP) for bar in bars]
        return leader(ranked) or _only_one(target, purpose, page, focus)
    # The heading "Products" is not one of the first three products.
    only_a_kind = not target.quoted and canonical(target.phrase) == canonical(
        f"{target.label} {target.noun}"
    )
    if target.nth is not None and not (target.kind == "item" and only_a_kind):
        # "First name" and "Last week" are names, not places in a list.
        whole = Target(target.phrase, target.phrase, scope=target.scope)
        if (named := leader(rank(whole, purpose, page, focus))) and named.fit >= Fit.SAME:
            return replace(named, fit=Fit.WHOLE)
    items = members(target, purpose, page, focus)
    if not counted and len(items) != 1:
        return _the_player(target, page)
    element = pick(items, target, focus.draw)
    return Candidate(element, Fit.PART, Fit.PART) if element else None


def wording_in(control: Element, target: Target, page: Page) -> Element | None:
    """The part of a plain clickable box that has the target's name, if other parts do not."""
    if control.role != "control" or not target.label:
        return None
    parts = [text for text in page.with_role("text") if control.holds(text)]
    named = [part for part in parts if name_fit(target, part) >= Fit.SYNONYM]
    return named[0] if len(named) == 1 < len(parts) else None


def _the_player(target: Target, page: Page) -> Candidate | None:
    shown = page.player if target.noun in ("video", "stream", "movie") else None
    return shown and Candidate(shown[1], Fit.PART, Fit.PART)


def _is_vague(field: Element, kind: str) -> bool:
    """Whether a field's name leaves open what it is for, within a set of the lexicon."""
    words = {word for word in canonical(field.name) if word.isalpha()} - word_set("harmless")
    return words <= word_set(kind) | word_set("generic")


def _only_one(target: Target, purpose: Purpose, page: Page, focus: Focus) -> Candidate | None:
    """Where no field has the name, the page's only one will do if the page asks for that thing."""
    if purpose not in ("type", "upload") or not target.label or target.quoted:
        return None
    fields = page.with_role("field" if purpose == "type" else "file")
    fields = [e for e in narrow(target, fields, page, focus) if not (e.covered or e.disabled)]
    fields = [e for e in fields if e.region not in CHROME and e.key not in focus.used]
    fields = [e for e in fields if "search" not in canonical(f"{e.name} {e.hints}")]
    if canonical(target.label) in (("username",), ("email",)):
        # Before a password comes the account's name, whatever the site calls it.
        secret = [e for e in fields if e.tag == "password"]
        before = [e for e in fields if secret and e.form == secret[0].form and e not in secret]
        if len(secret) == len(before) == 1 and _is_vague(before[0], "account"):
            return Candidate(before[0], Fit.MARKUP, Fit.MARKUP)
    if len(fields) > 3 and len({e.shape for e in fields}) == 1 and fields[0].box[2] < 90:
        fields = fields[:1]  # One box for each digit of a code.
    if len(fields) != 1 or (fields[0].tag == "password" and not is_secret(target)):
        return None
    wording = [e.name for e in page.with_role("heading", "text") if e.region not in CHROME]
    asked = any(set(canonical(target.label)) <= set(canonical(text)) for text in wording)
    # A sentence that names no field means the one that has the cursor.
    awaited = target.guessed and fields[0].current and not is_secret(target)
    awaited = awaited and canonical(target.label) != ("search",)
    if purpose == "upload" or awaited or (asked and _is_vague(fields[0], "generic")):
        return Candidate(fields[0], Fit.STAND_IN, Fit.STAND_IN)
    return None
