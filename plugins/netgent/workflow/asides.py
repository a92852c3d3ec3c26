"""Tells what only advises the tool from what must be done or must hold."""

import re
from functools import cache

from netgent.workflow.lexicon import lexicon

QUOTED = r"""(?<!\w)(?:"[^"]*"|`[^`]*`|'.{0,300}?'(?!\w))"""
_ASIDE = re.compile(rf"({QUOTED})|(?:^|(?<!\s)\s+)\(([^()]*)\)")
_PARTICULAR = re.compile(rf"{QUOTED}|\{{\{{|https?:|\w\.\w\w+/|\w\.(com|org|net|tv)\b|(^|\s)/\w")


@cache
def _any_of(name: str) -> str:
    vocabulary = lexicon()
    phrases = vocabulary.sets.get(name) or vocabulary.words[name]
    return rf"(?:{'|'.join(map(re.escape, phrases))})(?![\w'])"


def _has(name: str, text: str) -> bool:
    return bool(re.search(rf"\b{_any_of(name)}", text))


def _begins(name: str, text: str) -> bool:
    return bool(re.match(_any_of(name), text))


def without_hints(sentence: str) -> str:
    """Drops the asides in brackets that only advise. The others join the sentence, to be read."""
    return _ASIDE.sub(lambda found: found[1] or _meant_by(found[2].strip()), sentence).strip()


def _meant_by(aside: str) -> str:
    text = aside.lower()
    if text == "optional":
        return " if present"
    # "English (CC)" is a name.
    places = lexicon().meanings["place"]
    named = re.fullmatch(r"[A-Z]\w*( [A-Z][a-z]+)?", aside) and text not in places
    if named and not _has("controls", text) and text.split()[0] not in lexicon().sets["logic"]:
        return f" ({aside})"
    given = re.fullmatch(r"(?i:(?:it is|it's|which is|i\.e\.,?|use) )?(\S+|\".*\")", aside)
    if given and _PARTICULAR.search(given[1]):
        return f" {given[1]}"
    if re.fullmatch(rf"or (?:{QUOTED})", aside):
        return f" {aside}"
    decides = _has("commanding", text) or re.search(r"\bif\b", text)
    if _has("machinery", text) or (not decides and _begins("forbidding", text)):
        return ""
    units = "|".join(lexicon().meanings["unit"])
    amount = re.fullmatch(rf"(\D+ )?(x ?\d+|[\d.:]+ ?({units}|%|x|times)?)( \w+)?", text)
    # "(or press Enter)" offers another way, and "(or 10)" another amount.
    restricts = _begins("restricting", text) and not re.fullmatch(r"or \D*", text)
    if restricts or decides:
        # When in the sentence's order another action belongs is not known, so that stays unread.
        return f", {aside}" if _begins("unwrapped", text) else f" ({aside})"
    return f" {aside}" if amount or "{{" in text else ""


def is_advice(sentence: str, *, of_cue: bool) -> bool:
    """Whether a sentence is about how to find or tell things, and asks for nothing itself."""
    text = re.sub(rf"^{_any_of('flags')}\W*", "", sentence.lower())
    if _PARTICULAR.search(sentence) or _has("commanding", text) or re.search(r"\d", text):
        return False
    machinery = _has("machinery", text) or (of_cue and _has("cue_machinery", text))
    # "Use the search box to tell" has a condition in it.
    advises = _begins("advising", text) and not (of_cue and _has("controls", text))
    if _begins("forbidding", text) or (advises and machinery):
        return True
    # "A banner may appear" is what a `when` waits for.
    hedged = _has("varying", text) or (not of_cue and _has("hedges", text))
    hedged = hedged and not re.match(r"(you|we|i)\b", text)
    flagged = text != sentence.lower() and (not of_cue or _has("hedges", text))
    about_itself = of_cue and _begins("itself", text) and _has("hedges", text)
    return about_itself or (
        _begins("states", text)
        and not _has("demanding", text)
        and (hedged or flagged or _has("markup", text))
    )
