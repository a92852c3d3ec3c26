"""Compares names as people do: whatever their case, punctuation, plural or usual synonym."""

import re
import unicodedata
from functools import cache, lru_cache

from netgent.workflow.lexicon import lexicon

Words = tuple[str, ...]
_LONGEST_NAME = 500
_DENIAL = re.compile(r" (not|cannot|(is|was|has|have|could|ca)nt)( yet| be| been)*$")


def _split(text: str) -> Words:
    folded = unicodedata.normalize("NFKC", text).casefold()
    found = re.findall(r"[^\W_]+", re.sub("['’]", "", folded))  # noqa: RUF001
    return tuple(found or folded.split())


def plain(text: str) -> str:
    return _plain_name(text) if len(text) <= _LONGEST_NAME else _plain_page(text)


def _plain(text: str) -> str:
    return " ".join(_split(text))


# A page's whole text is large and ever changing, so few of those are kept.
_plain_name, _plain_page = lru_cache(50_000)(_plain), lru_cache(4)(_plain)


def _stem(word: str) -> str:
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    if len(word) > 4 and word.endswith(("xes", "ches", "shes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and word[-2] != "s" else word


@lru_cache(maxsize=50_000)
def stems(text: str) -> Words:
    return tuple(map(_stem, _split(text)))


@cache
def _synonyms() -> dict[Words, str]:
    return {stems(name): "_".join(stems(names[0])) for names in lexicon().same for name in names}


@lru_cache(maxsize=50_000)
def canonical(text: str) -> Words:
    """The words that carry a name's meaning, with each synonym replaced by the first of its set."""
    words, synonyms, result = stems(text), _synonyms(), list[str]()
    while words:
        size = next((n for n in (3, 2, 1) if words[:n] in synonyms), 1)
        result.append(synonyms.get(words[:size], words[0]))
        words = words[size:]
    meaningful = tuple(word for word in result if word not in word_set("ignored"))
    return meaningful or tuple(result)


@cache
def word_set(name: str) -> frozenset[str]:
    words = (stems(phrase) for phrase in lexicon().sets[name])
    return frozenset(_synonyms().get(word, "_".join(word)) for word in words)


@cache
def _near() -> dict[Words, tuple[str, ...]]:
    return {canonical(name): others for name, others in lexicon().near.items()}


def stand_ins(label: str) -> tuple[str, ...]:
    """Names that may do for a label when nothing has the label itself, best first."""
    return _near().get(canonical(label), ())


def contains(text: str, phrase: str) -> bool:
    """Whether a phrase stands in a text as whole words, or at all in a script without spaces."""
    haystack, needle = plain(text), plain(phrase)
    if any(ord(letter) >= 0x0E00 for letter in needle):
        return needle in haystack or phrase in text
    return bool(needle) and f" {needle} " in f" {haystack} "


def affirms(text: str, phrase: str) -> bool:
    """Whether it contains the phrase, and not only to deny it: "Not saved" does not say "Saved"."""
    if not contains(text, phrase):
        return False
    *befores, _ = f" {plain(text)} ".split(f" {plain(phrase)} ")
    return not befores or not all(_DENIAL.search(before[-40:]) for before in befores)


def mentions(text: str, set_name: str) -> bool:
    return any(contains(text, phrase) for phrase in lexicon().sets[set_name])
