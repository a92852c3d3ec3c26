"""Tells which row of a page a name belongs to, and what lies beside it there."""

import re
from collections import defaultdict
from collections.abc import Sequence

from netgent.states.lists import by_shape
from netgent.states.page import Element, Page
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, contains, plain, word_set

_NEXT_FIELD = re.compile(r"[·•|]| by ")
_SENTENCE = re.compile(r"\w[.!?]$")
_IDENTIFIER = re.compile(r"(?=\S*\d)\S{16}")


def without_namesakes(scope: Target, anchors: Sequence[Element], page: Page) -> list[Element]:
    """Without what only mentions the scope within a longer name: "Blue Mug Large"."""
    # A panel or a list is named loosely, and nothing else has a run's id in its name.
    if scope.kind not in ("", "item", "link", "text") or _IDENTIFIER.search(scope.label):
        return list(anchors)
    outer = {path for anchor in anchors for path in anchor.ancestry() - {anchor.path}}
    innermost = {anchor.path: anchor for anchor in anchors if anchor.path not in outer}
    parts = defaultdict[str, list[Element]](list)
    for element in page.elements:
        for path in () if element.hidden else element.ancestry() - {element.path}:
            if path in innermost:
                parts[path].append(element)
    wordings = {path: _own_wording(e, parts[path], scope) for path, e in innermost.items()}
    longer = {path for path, e in innermost.items() if _is_longer(e, wordings[path], scope)}
    if not longer:
        return list(anchors)
    kept = holders_of([e for path, e in innermost.items() if wordings[path] and path not in longer])
    return [anchor for anchor in anchors if anchor.path in kept]


def _own_wording(element: Element, parts: Sequence[Element], scope: Target) -> str:
    """The text in which it mentions the scope, without its badges and buttons."""
    text = next((t for t in (*element.names, element.text) if contains(t, scope.label)), "")
    for part in parts:
        shorter = " ".join(text.rsplit(part.name, 1)) if part.name else text
        text = shorter if contains(shorter, scope.label) else text
    return text.strip()


def _is_longer(element: Element, wording: str, scope: Target) -> bool:
    if not wording or element.role in ("dropdown", "field", "dialog", "message"):
        return False
    if element.role == "text" and _SENTENCE.search(wording):
        return False
    name = next((f for f in _NEXT_FIELD.split(wording) if contains(f, scope.label)), wording)
    before, _, after = plain(name).partition(plain(scope.label))
    # A bare number after a name is a model or a sequel, where a count has brackets or a noun.
    if after.strip().isdecimal() and re.search(r"\w \d+$", name.strip()):
        return True
    extra = set(canonical(f"{before} {after}")) - set(canonical(scope.noun))
    details = word_set("details") | word_set("ignored")
    return any(word.isalpha() and word not in details for word in extra)


def foremost(anchors: Sequence[Element], page: Page) -> list[Element]:
    """A row is named by its first cells. Further along, a name is a manager's or an author's."""
    if len(anchors) < 2:
        return list(anchors)
    rows = {row.path: row for row in page.with_role("item")}

    def place(anchor: Element) -> tuple[str, int]:
        path = max((anchor.ancestry() - {anchor.path}) & rows.keys(), key=len, default=None)
        if path is None or rows[path].tag != "tr":
            return anchor.path, 0
        return rows[path].shape, int(anchor.path.removeprefix(path).partition(".")[0])

    places = [place(anchor) for anchor in anchors]
    least = dict(sorted(places, reverse=True))
    return [a for a, (table, cell) in zip(anchors, places, strict=True) if cell == least[table]]


def beside_closest(
    anchors: Sequence[Element], pool: Sequence[Element], page: Page
) -> list[Element]:
    """A name may also be mentioned far from its own row."""
    depths = [max(anchor.shared_depth(element) for element in pool) for anchor in anchors]
    rows = _rows(page, pool)
    in_rows = [anchor for anchor in anchors if not rows.isdisjoint(anchor.ancestry())]
    closest = [a for a, depth in zip(anchors, depths, strict=True) if depth == max(depths)]
    return [
        element for anchor in in_rows or closest for element in _beside(anchor, pool, page, rows)
    ]


def _beside(anchor: Element, pool: Sequence[Element], page: Page, rows: set[str]) -> list[Element]:
    """The nearest, unless reaching it passes another of the anchor's kind: the next row."""
    if anchor.role in ("dialog", "form", "menu", "item", "table"):
        return []
    depth = max(anchor.shared_depth(element) for element in pool)
    ancestor = anchor.ancestor(depth)
    nearest = [element for element in pool if element.path.startswith(ancestor)]
    if not rows.isdisjoint(anchor.ancestry() - nearest[0].ancestry()):
        return []
    alike = [e for e in page.with_role(anchor.role) if e.shape == anchor.shape and e is not anchor]
    alike = [e for e in alike if e.path.startswith(ancestor) and e.name != anchor.name]
    if not alike or (len(nearest) == 1 and _rows_holding(anchor, nearest[0], page)):
        return nearest
    if anchor.role != "heading":
        return []
    # What follows a heading belongs to it, up to the next.
    order = {element.key: n for n, element in enumerate(page.elements)}
    start = order[anchor.key]
    end = min((order[e.key] for e in alike if order[e.key] > start), default=len(order))
    return [element for element in nearest if start < order.get(element.key, -1) < end]


def holders_of(pool: Sequence[Element]) -> set[str]:
    return {path for element in pool for path in element.ancestry()}


def _rows(page: Page, pool: Sequence[Element]) -> set[str]:
    """The paths of the items of each list in which some item holds one of `pool`."""
    holders, groups = holders_of(pool), by_shape(page.with_role("item"))
    return {row.path for group in groups if any(r.path in holders for r in group) for row in group}


def _rows_holding(one: Element, other: Element, page: Page) -> bool:
    return any(row.holds(one) and row.holds(other) for row in page.with_role("item"))
