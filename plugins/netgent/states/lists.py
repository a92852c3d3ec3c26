"""Finds the list that "the first video" or "every price" speaks of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from netgent.states.page import CHROME, Element, Page
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, stand_ins, word_set

_CLEAR_LEAD = 1.0


def by_shape(elements: Iterable[Element]) -> list[list[Element]]:
    groups = defaultdict[tuple[str, str], list[Element]](list)
    for element in elements:
        groups[element.role, element.shape].append(element)
    return list(groups.values())


def distinct(elements: Sequence[Element]) -> list[Element]:
    """Without repeats of one link, such as a card's picture and its title, or nested parts."""
    kept: list[Element] = []
    for element in elements:
        last = kept[-1] if kept else None
        same_link = last and _destination(element) and last.href == element.href
        if not (last and (same_link or (last.holds(element) and last.role != element.role))):
            kept.append(element)
    return kept


def _destination(element: Element) -> str:
    return element.href if element.href.startswith("http") and element.href[-1] != "#" else ""


def _evidence(target: Target, group: Sequence[Element], page: Page) -> float:
    """How much of what the sentence calls the items is in their markup, or over them."""
    wanted = set(canonical(f"{target.label} {target.noun}")) - {"item", "one", "entry"}
    if not wanted:
        return 0.0
    sample = group[0]
    own = set(canonical(sample.hints))
    if sample.role == "heading" or any(sample.holds(h) for h in page.with_role("heading")):
        own |= {"title", "heading", "headline", "name"}
    around = set(canonical(f"{sample.context} {urlsplit(sample.href).path} {sample.shape}"))
    for holder in page.with_role("section", "list", "table"):
        if holder.holds(sample):
            around |= set(canonical(holder.name))
    if all(wanted & set(canonical(element.name)) for element in group):
        own |= wanted & set(canonical(sample.name))

    def weight(word: str) -> float:
        kin = {kin for other in stand_ins(word) for kin in canonical(other)}
        if sample.tag == "article" and word in word_set("articles"):
            kin.add("article")
        return 3 if word in own else 2.5 if word in around else 2 * bool(kin & (own | around))

    head = canonical(f"{target.label} {target.noun}")[-1]
    return sum(weight(word) * (2 if word == head else 1) for word in wanted) / (len(wanted) + 1)


def _looks_like_content(group: Sequence[Element]) -> float:
    sample = group[0]
    names = [element.name or element.text for element in group]
    if len(group) > 1 and len(set(names)) == 1 and sample.name:
        return -4
    around = set(canonical(f"{sample.hints} {sample.context}"))
    paging = all(len(name) < 3 for name in names) and not sample.pictured
    return (
        1.5 * (len(group) > 1)
        + 1.0 * (sample.pictured or any(f">h{n}" in f">{sample.shape}" for n in range(1, 7)))
        + min(sum(map(len, names)) / len(group), 24) / 24
        - 4.0 * (sample.region in CHROME or sample.covered)
        - 3.0 * (paging or not around.isdisjoint(word_set("furniture")))
        - 2.0 * (not set(canonical(sample.name)).isdisjoint(word_set("costly")))
    )


def best_list(target: Target, pool: Sequence[Element], page: Page, named: bool) -> list[Element]:
    """The group that clearly fits best. If `named`, the markup must bear the sentence out."""
    scored = []
    for group in by_shape(pool):
        evidence = _evidence(target, group, page)
        score = evidence + _looks_like_content(group)
        if score >= 2 and (evidence >= 1.5 or (not named and len(group) > 1)):
            scored.append((score, group))
    scored.sort(key=lambda pair: -pair[0])
    if not scored:
        return []
    best_score, best = scored[0]
    rivals = [group for score, group in scored[1:] if best_score - score < _CLEAR_LEAD]
    return best if all(_same_things(best, rival) for rival in rivals) else []


def _same_things(one: Sequence[Element], other: Sequence[Element]) -> bool:
    if len(one) != len(other):
        return False
    return all(
        a.holds(b) or b.holds(a) or (_destination(a) and a.href == b.href)
        for a, b in zip(one, other, strict=True)
    )


def pick(items: Sequence[Element], target: Target, draw: float, passed: int = 0) -> Element | None:
    """`passed` is how many items were on the list's earlier pages."""
    items = items[: target.among or None]
    nth = (1 if target.nth is None else target.nth) - passed
    index = int(draw * len(items)) if nth == 0 else nth - 1 if nth > 0 else len(items) + nth
    return items[index] if 0 <= index < len(items) else None
