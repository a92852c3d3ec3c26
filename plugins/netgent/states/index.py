"""Finds a page's elements by word or by name, so that a large page is read only once."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from netgent.states.page import Element, Page, memo
from netgent.workflow.words import canonical, plain, stems


class Index:
    def __init__(self, elements: tuple[Element, ...]) -> None:
        self._elements = elements

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        by_text = defaultdict[str, list[int]](list)
        for place, element in enumerate(self._elements):
            for text in (*element.names, element.text, element.hints):
                by_text[text].append(place)
        by_word = defaultdict[str, list[int]](list)
        for text, places in by_text.items():
            for word in {*canonical(text), *stems(text)}:
                by_word[word] += places
        return by_word

    @cached_property
    def _known_by_role(self) -> list[int]:
        """These can be meant by words that they do not have: "the sign-in button", "the title"."""
        numbered = enumerate(self._elements)
        return [n for n, e in numbered if e.role == "field" or e.submits or e.tag == "h1"]

    def mentioning(self, phrases: Iterable[str]) -> list[Element]:
        """In page order, all that could fit one of these phrases."""
        words = {word for phrase in phrases for word in (*canonical(phrase), *stems(phrase))}
        places = {place for word in words for place in self._by_word.get(word, ())}
        return [self._elements[place] for place in sorted(places.union(self._known_by_role))]

    @cached_property
    def by_name(self) -> dict[tuple[str, str], list[Element]]:
        """What is visible, by role and plain name."""
        found = defaultdict[tuple[str, str], list[Element]](list)
        for element in self._elements:
            for name in () if element.hidden else {*map(plain, element.names or ("",))}:
                found[element.role, name].append(element)
        return dict(found)

    @cached_property
    def captions(self) -> str:
        """What buttons and fields say, which is not always text of the page."""
        labelled = (e for e in self._elements if e.role in ("button", "field") and not e.hidden)
        return " ".join(dict.fromkeys(element.name for element in labelled))


def index_of(page: Page) -> Index:
    return memo(page, "index", lambda: Index(page.elements))
