"""Leaves out what a sentence rules out: "not the sponsored one", "do not click Buy now"."""

from collections import Counter
from collections.abc import Sequence

from netgent.states.page import Element, Page
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.words import canonical, contains

_LONGEST_BADGE = 3


def not_ruled_out(target: Target, pool: Sequence[Element], page: Page) -> list[Element]:
    # What a step asks for by name is not what another rules out.
    names = [name for name in target.unlike if not contains(target.label, name)]
    if not names:
        return list(pool)
    kept = [e for e in pool if not any(contains(e.name, name) for name in names)]
    meanings = lexicon().meanings["mark"]
    marks = {canonical(word)[0] for word, meaning in meanings.items() if meaning in names}
    if not marks or (target.nth is None and not target.every):
        return kept
    marked = {path for e in page.elements if _is_badge(e, marks) for path in e.ancestry()}
    holding = Counter((e.shape, path) for e in pool for path in e.ancestry())

    def row(element: Element) -> str:
        """The most that holds this item and no other of its list."""
        paths = sorted(element.ancestry(), key=len)
        own = [path for path in paths if holding[element.shape, path] == 1]
        return own[0] if 0 < len(own) < len(paths) else element.path

    return [e for e in kept if row(e) not in marked and marks.isdisjoint(canonical(e.context))]


def _is_badge(element: Element, marks: set[str]) -> bool:
    words = canonical(element.name)
    says = len(words) <= _LONGEST_BADGE and not marks.isdisjoint(words)
    return not element.hidden and (says or not marks.isdisjoint(canonical(element.hints)))
