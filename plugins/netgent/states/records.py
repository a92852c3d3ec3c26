"""Reads the named parts of a list's items, such as each quote's author."""

from collections.abc import Sequence

from netgent.states.page import Element, Page
from netgent.workflow.words import canonical, word_set

_READ = ("text", "heading", "link", "button", "control", "image", "list", "item", "section")


def is_address(field: str) -> bool:
    return set(canonical(field)) <= word_set("addresses")


def parts_of(items: Sequence[Element], field: str, page: Page) -> list[list[Element]]:
    """For each item, the elements that are its `field`: by their markup, or else by their role."""
    by_path = {item.path: n for n, item in enumerate(items)}
    inside: list[list[Element]] = [[] for _ in items]
    for element in page.with_role(*_READ):
        for path in element.ancestry() & by_path.keys():
            inside[by_path[path]].append(element)
    return [_part(item, own, field) for item, own in zip(items, inside, strict=True)]


def _part(item: Element, inside: list[Element], field: str) -> list[Element]:
    wanted = set(canonical(field))
    links = [element for element in inside if element.href]
    if is_address(field):
        titled = [link for link in links if any(h.holds(link) for h in _headings(inside))]
        return (titled or links)[:1] or [item]
    inner = [element for element in inside if element.key != item.key]
    marked = [element for element in inner if wanted <= set(canonical(element.hints))]
    if marked := [e for e in marked if not any(e is not o and e.holds(o) for o in marked)]:
        return marked
    around = [
        e
        for e in inner
        if wanted <= set(canonical(e.context)) - set(canonical(item.context + " " + item.hints))
    ]
    if around:
        return [e for e in around if not any(e is not o and o.holds(e) for o in around)]
    if wanted <= word_set("titles"):
        return (_headings(inside) or links)[:1]
    return [item] if wanted == {"text"} else []


def _headings(elements: list[Element]) -> list[Element]:
    return [element for element in elements if element.role == "heading"]
