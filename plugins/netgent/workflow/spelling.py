"""Mends the slips of a quick typist in the words that the grammar most needs."""

import re
from collections.abc import Iterator
from functools import cache

from netgent.workflow.asides import QUOTED
from netgent.workflow.lexicon import lexicon

_WORD = re.compile(rf"({QUOTED})|(?<![^\s(])[A-Za-z]+/?(?![^\s,;:)?!])")
_STATE = "not|gone|already|still|on|off|there|shown|visible|paused|muted|playing|asking|stuck"
_CONTRACTED = rf"\b(?:(it)'?s(?= (?:{_STATE}|open|an?|the)\b)|(\w+)'s(?= (?:{_STATE})\b))"
_IS = re.compile(rf"({QUOTED})|(?i:{_CONTRACTED})")
_DOUBLED = re.compile(rf"({QUOTED})|\b((?i:the|to|for|on|an?)) \2\b")
_ACTOR = "(?:the )?(?:user|agent|bot|script)"
_TOLD = re.compile(
    rf"({QUOTED})|(?:(?<=user )|(?<=gent )|(?<=bot )|(?<=ript )|(?<=and )|(?<=then ))[a-z]+s\b"
)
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
        if found[1] or not (word := _corrections().get(found[0].lower())):
            return found[0]
        return word.capitalize() if found[0][0].isupper() else word

    text = _DOUBLED.sub(lambda at: at[1] or at[2], text)
    text = _IS.sub(lambda at: at[1] or f"{at[2] or at[3]} is", _WORD.sub(mend, text))
    return _TOLD.sub(_as_order, text) if re.match(rf"(?i){_ACTOR} \w+s\b", text) else text


def _as_order(found: re.Match[str]) -> str:
    """ "The user opens" says what "open" does."""
    verbs = lexicon().words["aim"] + lexicon().sets["after_a_test"]
    stems = (found[0].removesuffix(ending) for ending in ("s", "es"))
    return found[1] or next((stem for stem in stems if stem in verbs), found[0])
