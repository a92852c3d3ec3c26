"""A short account of a page for a model: the elements most likely to matter, each with a label."""

from collections.abc import Sequence
from dataclasses import dataclass

from netgent.states.page import CHROME, CONTROLS, Element, Page
from netgent.workflow.words import canonical

MOST_ELEMENTS = 24
_LONGEST_NAME = 50


@dataclass(frozen=True)
class Digest:
    title: str
    elements: dict[str, Element]
    """By label, in the order of the page."""

    @property
    def has_icons(self) -> bool:
        return any(e.role in CONTROLS and not e.name for e in self.elements.values())


def landmarks(page: Page) -> list[Element]:
    """What tells one page from another."""
    return page.with_role(*CONTROLS, "heading", "message", "player", "text")


def digest_of(page: Page, pool: Sequence[Element], about: str) -> Digest:
    wanted = set(canonical(about))

    def promise(element: Element) -> float:
        words = set(canonical(f"{element.name} {element.text} {element.hints}"))
        return (
            3 * len(wanted & words)
            + 2 * (element.role in ("heading", "message", "field", "player", "button"))
            + 2 * (element.region == "dialog")
            + (0 <= element.box[1] < page.viewport[1])
            - 1.5 * (element.region in CHROME or element.role == "text")
            - 4 * element.covered
        )

    pool = [element for element in pool if not element.within_control]
    kept = {element.key for element in sorted(pool, key=promise, reverse=True)[:MOST_ELEMENTS]}
    chosen = [element for element in pool if element.key in kept]
    plain = [_label(element) for element in chosen]
    labelled: dict[str, Element] = {}
    for label, element in zip(plain, chosen, strict=True):
        if plain.count(label) > 1:
            label += (
                f" #{1 + sum(other.startswith(label) for other in labelled)}{_row(element, page)}"
            )
        labelled[label] = element
    return Digest(page.title[:80], labelled)


def _label(element: Element) -> str:
    name = (element.name or element.text)[:_LONGEST_NAME]
    left, top = element.box[:2]
    unnamed = f"no name, marked {element.hints[:40] or 'nothing'}, at {left},{top}"
    marks = ("disabled", "checked", "filled")
    state = "".join(f" ({mark})" for mark in marks if getattr(element, mark))
    # Some providers refuse a schema whose choices have quotes in them.
    return f"{element.role}: {name or unnamed}{state}".replace('"', "'").replace("\\", "/")


def _row(element: Element, page: Page) -> str:
    rows = [row for row in page.with_role("item") if row.holds(element)]
    return f" in {rows[-1].text[:40]}".replace('"', "'").replace("\\", "/") if rows else ""
