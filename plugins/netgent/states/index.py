"""Finds a page's elements by word or name. A role is read once, and only if it is asked for."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

from netgent.states.page import Element, Page, memo
from netgent.workflow.words import canonical, plain, stems


@lru_cache(maxsize=50_000)
def _words(text: str) -> frozenset[str]:
    return frozenset((*canonical(text), *stems(text)))


class _RoleIndex:
    def __init__(self, elements: tuple[Element, ...], places: list[int]) -> None:
        self._elements = elements
        self._places = places

    @cached_property
    def by_word(self) -> dict[str, list[int]]:
        by_word = defaultdict[str, list[int]](list)
        for place in self._places:
            element = self._elements[place]
            for text in (*element.names, element.caption, element.text, element.hints):
                for word in _words(text) if text else ():
                    by_word[word].append(place)
        return by_word

    @cached_property
    def known_by_role(self) -> list[int]:
        """These can be meant by words that they do not have: "the sign-in button", "the title"."""
        numbered = ((n, self._elements[n]) for n in self._places)
        return [n for n, e in numbered if e.role == "field" or e.submits or e.tag == "h1"]

    @cached_property
    def visible(self) -> list[Element]:
        return [element for n in self._places if not (element := self._elements[n]).hidden]

    @cached_property
    def by_name(self) -> dict[str, list[Element]]:
        found = defaultdict[str, list[Element]](list)
        for element in self.visible:
            for name in {*map(plain, element.names or ("",))}:
                found[name].append(element)
        return found


class Index:
    def __init__(self, elements: tuple[Element, ...]) -> None:
        self._elements = elements
        places = defaultdict[str, list[int]](list)
        for place, element in enumerate(elements):
            places[element.role].append(place)
        self._roles = {role: _RoleIndex(elements, own) for role, own in places.items()}

    def _of(self, roles: Iterable[str]) -> list[_RoleIndex]:
        return [self._roles[role] for role in roles if role in self._roles]

    def mentioning(self, phrases: Iterable[str], roles: Iterable[str]) -> list[Element]:
        """In page order, all of these roles that could fit one of these phrases."""
        words = {word for phrase in phrases for word in _words(phrase)}
        places = set[int]()
        for own in self._of(roles):
            places.update(own.known_by_role, *(own.by_word.get(word, ()) for word in words))
        return [self._elements[place] for place in sorted(places)]

    def named(self, role: str, name: str) -> list[Element]:
        """What is visible, by role and name."""
        return [e for own in self._of([role]) for e in own.by_name.get(plain(name), ())]

    @cached_property
    def captions(self) -> str:
        """What buttons and fields say, which is not always text of the page."""
        labelled = (e for own in self._of(["button", "field"]) for e in own.visible)
        return " ".join(dict.fromkeys(element.name for element in labelled))


def index_of(page: Page) -> Index:
    return memo(page, "index", lambda: Index(page.elements))
