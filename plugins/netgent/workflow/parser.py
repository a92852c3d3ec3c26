"""Finds the best reading of a sentence under the grammar.

General parsers work letter by letter, or take one reading for each word, and none has groups in any
order. Here meaning is built as the parse goes, so that a reading that makes no sense gives way.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from netgent.workflow.grammar import Group, Item, grammar
from netgent.workflow.tokens import Sentence


class UnreadableError(Exception):
    """The words fit a rule, but what they mean is not certain. No worse reading is taken."""


class MisfitError(Exception):
    """The words only look as if they fitted a rule, so another may have them."""


class _Reading(NamedTuple):
    score: float
    parts: tuple[Any, ...]


Build = Callable[[str, str, list[Any]], Any]
"""Makes the value of a rule from its name, the text that it covers and its parts."""
_Readings = dict[int, _Reading]
"""The best that ends at each piece."""
_UNREADABLE = object()
_PHRASE_BONUS = 1 / 64
"""Of readings that are otherwise equal, the one with the longer set phrases wins."""


def parse(sentence: Sentence, rule: str, build: Build) -> Any:
    best = _Chart(sentence, build).named(rule, 0).get(len(sentence.pieces))
    if best is None or best.parts[0] is _UNREADABLE:
        raise UnreadableError
    return best.parts[0]


def _keep(best: dict[Any, _Reading], key: Any, reading: _Reading) -> bool:
    """Of equals the first stays, so the order of the grammar settles ties."""
    better = key not in best or reading.score > best[key].score
    if better:
        best[key] = reading
    return better


class _Chart:
    def __init__(self, sentence: Sentence, build: Build) -> None:
        self._sentence = sentence
        self._build = build
        self._rules = grammar()
        self._known: dict[tuple[str, int], _Readings] = {}

    def named(self, name: str, start: int) -> _Readings:
        if name not in self._rules:
            found = self._sentence.terminals[start].get(name, {})
            dropped = name[0] in '_"'
            return {
                end: _Reading(_PHRASE_BONUS * (end - start - 1), () if dropped else (token,))
                for end, token in found.items()
            }
        if (name, start) not in self._known:
            self._known[name, start] = self._group(self._rules[name], start, name)
        return self._known[name, start]

    def _group(self, group: Group, start: int, name: str = "_") -> _Readings:
        best: _Readings = {}
        for items, builder in group.alternatives:
            found = (self._in_order if group.ordered else self._in_any_order)(items, start)
            for end, (score, parts) in found.items():
                if end in best and best[end].score >= score + group.score:
                    continue
                try:
                    parts = self._built(builder or name, start, end, parts)
                except MisfitError:
                    continue
                best[end] = _Reading(score + group.score, parts)
        return best

    def _built(self, name: str, start: int, end: int, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        if name[0] == "_":
            return parts
        if any(part is _UNREADABLE for part in parts):
            return (_UNREADABLE,)
        try:
            return (self._build(name, self._sentence.written(start, end), list(parts)),)
        except UnreadableError:
            return (_UNREADABLE,)

    def _longer(self, so_far: _Reading, item: Item, at: int) -> Iterator[tuple[int, _Reading]]:
        what = item.what
        found = self.named(what, at) if isinstance(what, str) else self._group(what, at)
        for end, (score, parts) in found.items():
            yield end, _Reading(so_far.score + score, so_far.parts + parts)

    def _in_order(self, items: tuple[Item, ...], start: int) -> _Readings:
        reached = {start: _Reading(0, ())}
        for item in items:
            after: _Readings = {} if item.needed else dict(reached)
            waiting = list(reached.items())
            for at, so_far in waiting:
                for end, longer in self._longer(so_far, item, at):
                    if _keep(after, end, longer) and item.repeats and end > at:
                        waiting.append((end, longer))
            if not (reached := after):
                break
        return reached

    def _in_any_order(self, items: tuple[Item, ...], start: int) -> _Readings:
        needed = sum(item.needed << n for n, item in enumerate(items))
        reached = {(start, 0): _Reading(0, ())}
        whole: _Readings = {}
        for at in range(start, len(self._sentence.pieces) + 1):
            here = [(seen, reading) for (place, seen), reading in reached.items() if place == at]
            for seen, so_far in here:
                if seen & needed == needed and at > start:
                    _keep(whole, at, so_far)
                for n, item in enumerate(items):
                    if item.repeats or not seen >> n & 1:
                        # Only what is needed, or may come once, has to be remembered.
                        now = seen | (item.needed or not item.repeats) << n
                        for end, longer in self._longer(so_far, item, at):
                            _keep(reached, (end, now), longer)
        return whole
