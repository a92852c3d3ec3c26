"""Mends the slips of a quick typist in the words that the grammar most needs."""

import re
from collections.abc import Iterator
from functools import cache

from netgent.workflow.lexicon import lexicon
from netgent.workflow.quoting import outside_quotes

_WORD = r"(?<![^\s(])[A-Za-z]+/?(?![^\s,;:)?!])"
_DOUBLED = r"\b((?i:the|to|for|on|an?)) \1\b"
_STATE = "not|gone|already|still|on|off|there|shown|visible|paused|muted|playing|asking|stuck"
_CONTRACTED = rf"(?i:\b(?:(it)'?s(?= (?:{_STATE}|open|an?|the)\b)|(\w+)'s(?= (?:{_STATE})\b)))"
_TOLD = r"(?i)(the )?(user|agent|bot|script) \w+s\b"
_TOLD_VERB = r"(?:(?<=user )|(?<=gent )|(?<=bot )|(?<=ript )|(?<=and )|(?<=then ))[a-z]+s\b"
_SHORTEST_WITH_A_GAP = 5


def _slips(word: str) -> Iterator[str]:
    """With two letters swapped, or one doubled or left out. The first letter is rarely wrong."""
    for n in range(1, len(word) - 1):
        yield word[:n] + word[n + 1] + word[n] + word[n + 2 :]
        yield word[:n] + word[n] + word[n:]
        if len(word) >= _SHORTEST_WITH_A_GAP:
            yield word[:n] + word[n + 1 :]


@cache
def _corrections() -> dict[str, str]:
    sets = lexicon().sets
    made = {slip: word for word in sets["mistyped"] for slip in _slips(word)}
    words = {*sets["mistyped"], *sets["no_slips"]}
    return {slip: made[slip] for slip in made.keys() - words} | lexicon().meanings["spelling"]


def respelt(text: str) -> str:
    def mend(found: re.Match[str]) -> str:
        if not (word := _corrections().get(found[0].lower())):
            return found[0]
        return word.capitalize() if found[0][0].isupper() else word

    text = outside_quotes(_WORD, mend, outside_quotes(_DOUBLED, r"\1", text))
    text = outside_quotes(_CONTRACTED, r"\1\2 is", text)
    return outside_quotes(_TOLD_VERB, _as_order, text) if re.match(_TOLD, text) else text


def _as_order(found: re.Match[str]) -> str:
    """ "The user opens" says what "open" does."""
    verbs = lexicon().words["aim"] + lexicon().sets["after_a_test"]
    stems = (found[0].removesuffix(ending) for ending in ("s", "es"))
    return next((stem for stem in stems if stem in verbs), found[0])
