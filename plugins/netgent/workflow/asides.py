"""Tells what only advises the tool from what must be done or must hold."""

import re
from functools import cache

from netgent.workflow.lexicon import lexicon
from netgent.workflow.quoting import QUOTED, outside_quotes
from netgent.workflow.tokens import Sentence

_ASIDE = r"(?:^|(?<!\s)\s+)(?:\(([^()]*)\)|\[([A-Z][a-z][^][]*|[a-z]+[ :][^][]*)\])"
_WRAPPED = r"<(https?://[^\s<>]+)>|(?<=sleep|.wait)\(([\d.]+)\)"
_UNBRACKETED = r"(?i: / (find|use|look for) .*|(?<=page) (find|use) .* (for|as) (the )?trigger$)"
_UNREAD = " ()"
"""No rule reads this, so the sentence is left open."""
_PARTICULAR = re.compile(rf"{QUOTED}|\{{\{{|https?:|\w\.\w\w+/|\w\.(com|org|net|tv)\b|(^|\s)/\w")


@cache
def _any_of(name: str) -> str:
    vocabulary = lexicon()
    phrases = vocabulary.sets.get(name) or vocabulary.meanings.get(name) or vocabulary.words[name]
    return rf"(?:{'|'.join(map(re.escape, phrases))})(?![\w'])"


def _has(name: str, text: str) -> bool:
    return bool(re.search(rf"\b{_any_of(name)}", text))


def _begins(name: str, text: str) -> bool:
    return bool(re.match(_any_of(name), text))


def without_hints(sentence: str, *, of_cue: bool = False) -> str:
    """Drops the asides in brackets that only advise. The others join the sentence, to be read."""
    text = outside_quotes(_WRAPPED, r" \1\2", sentence)

    def kept(found: re.Match[str]) -> str:
        aside, before = (found[1] or found[2] or "").strip(), text[: found.start()]
        if _ends_a_name(aside, before) or re.fullmatch(_any_of("click"), before.lower()):
            return f" ({aside})"
        joinable = of_cue and before and " or " not in before.lower()
        if joinable and not _has("start", before.lower()) and (sign := _quoted_sign(aside)):
            return sign
        # Nothing narrows down an address, and a `when` may tell how its page was come to.
        meant = _meant_by(aside)
        if re.search(rf"(?i)(\d|\s){_any_of('unit')}$", before) and re.search(r"\d", meant):
            # A second time is never added to the first.
            return meant if meant.startswith(",") or "{{" in meant else f" ={meant}"
        tells = of_cue and meant == _UNREAD and not _begins("narrowing", aside.lower())
        if (tells or re.search(r"https?://\S+$", before)) and not _decides(aside.lower()):
            return ""
        return (
            _UNREAD if not (meant or of_cue) and "://" in aside and "://" not in before else meant
        )

    text = outside_quotes(_ASIDE, kept, text).strip()
    return outside_quotes(_UNBRACKETED, "", text) if of_cue else text


def _quoted_sign(aside: str) -> str:
    """A `when` may quote in brackets what its page is to be known by, which must then hold too."""
    quotes, rest = re.findall(QUOTED, aside), re.sub(QUOTED, "", aside).lower()
    if len(quotes) != 1 or _has("unsure_signs", rest):
        return ""
    if _has("url", rest):
        return f" and the URL contains {quotes[0]}"
    return f" and the page says {quotes[0]}" if _has("sure_signs", rest) else ""


def _decides(text: str) -> bool:
    # Each step does only what it says, so "(don't press Enter yet)" holds by itself.
    refrains = _begins("dont", text) and not re.search(r"[,;]|\b(if|until|unless|before)\b", text)
    return (_has("commanding", text.removesuffix(" then")) and not refrains) or bool(
        re.search(r"\bif\b", text)
    )


def _ends_a_name(aside: str, before: str) -> bool:
    """As in "Select English (CC)"."""
    text, last = aside.lower(), before.rpartition(" ")[2]
    if re.fullmatch(r"\d+[pk]", text):
        return _has("choose", before.lower()) and not last.endswith(("'", '"'))
    if not (re.fullmatch(r"[A-Z]\w*( [A-Z][a-z]+)?", aside) and last[:1].isupper()):
        return False
    described = any(_has(name, f"{last.lower()} {text}") for name in ("kind", "place", "logic"))
    described = described or len(last) == 1 or _begins("key", last.lower())
    return not described and any(_has(verb, before.lower()) for verb in ("choose", "click", "set"))


def _meant_by(aside: str) -> str:
    text = aside.lower()
    if _begins("looking_for", text) and not _decides(text):
        return ""
    if re.fullmatch(r"(then (press |hit )?enter|(press|hit) enter after(wards)?)", text):
        return ", then press Enter"
    if text == "optional" or _has("perhaps_absent", text):
        return " if present"
    given = re.fullmatch(
        r"(?i:(?:it is|it's|which is|the \w+ is|i\.e\.,?|use) )?(\S+|\".*\")", aside
    )
    if given and _PARTICULAR.search(given[1]) and not re.match(r"[\w-]+=", given[1]):
        return f" {given[1]}"
    names = re.findall(QUOTED, aside)
    if names and (re.match(rf"or (?:{QUOTED})(?! if)", aside) or _has("renaming", text)):
        return "".join(f" or {name}" for name in names)
    # "(or press Enter)" offers another way, and "(or 10)" another amount.
    if re.fullmatch(r"or \D*", text) and not re.search(r"\b(when|while|once|if|then)\b", text):
        return ""
    if re.search(r"\b(top|bottom|left|right|first|second|last|upper|lower) one\b", text):
        return _UNREAD
    if ruled_out := re.match(rf"{_any_of('ruling_out')} ", text):
        if _has("mark", text) or re.search(QUOTED, aside):
            return f", not {aside[ruled_out.end() :]}"
        if named := re.fullmatch(r"(?i:not the) ([A-Z][\w ]*) (?i:one)", aside):
            return _UNREAD if _has("counting", named[1].lower()) else f', not "{named[1]}"'
        if re.match("not (?!an? )", text) and not _has("counting", text):
            # It warns of a thing that the sentence does not name.
            return ""
    decides = _decides(text)
    if _has("machinery", text) or (not decides and _begins("forbidding", text)):
        return ""
    units = "|".join(lexicon().meanings["unit"])
    amount = re.fullmatch(rf"(\D+ )?(x ?\d+|[\d.:]+ ?({units}|%|x|times)( \w+)?|[\d.:]+)", text)
    explains = _has("explaining", text) and not _begins("joining", text)
    restricts = (_begins("restricting", text) or text.endswith("s only")) and not explains
    if restricts or decides:
        # When in the sentence's order another action belongs is not known, so that stays unread.
        acts = _has("strong_verbs", text)
        return f", {aside}" if _begins("unwrapped", text) and not acts else _UNREAD
    return f" {aside}" if amount or "{{" in text else ""


def _is_statement(text: str) -> bool:
    if any(_has(name, text) for name in ("demanding", "dont", "if", "counting_one")):
        return False
    return not any(
        _begins(name, clause)
        for clause in re.split("[,;] ", text)
        for name in ("aim", "strong_verbs")
    )


def _is_about_detecting(text: str) -> bool:
    """A `when` that gives orders, or talks of triggers, and names no control."""
    if any(_begins(name, text) for name in ("if", "once", "whenever", "on")):
        return False
    if _has("start", text) or _has("conditioning", text):
        return False
    if _begins("disregarding", text):
        return True
    named = _has("controls", text) or _has("shown", text)
    return not named and (_has("detecting", text) or _begins("ordering", text))


def is_remark(sentence: str) -> bool:
    """Whether a sentence that no rule reads only explains: "It stays grey until one has typed"."""
    text = sentence.lower()
    names = Sentence(sentence).cased and re.search(r" [A-Z]", sentence)
    particular = _PARTICULAR.search(sentence) or names
    orders = any(_has(name, text) for name in ("strong_verbs", "demanding", "counting_one", "so"))
    of_page = _begins("states", text) and _has("traits", text)
    tells = _begins("pronouns", text) or of_page or _has("markup", text)
    return tells and not (particular or orders) and _is_statement(text)


def is_about_triggers(sentence: str) -> bool:
    """Whether a `when` that no rule reads only says how to choose one."""
    text = sentence.lower()
    if _PARTICULAR.search(sentence) or any(_begins(name, text) for name in ("once", "on")):
        return False
    if _begins("dont", text) or _begins("leaving_open", text):
        return True
    if _begins("if", text):
        return False
    if _begins("flags", text) and _has("varying", text):
        return True
    technical = _has("machinery", text) or _has("cue_machinery", text)
    if technical and _has("guiding", text) and not _has("shown", text):
        return not re.search(r"\s[#.]\w", text)
    if _has("markup", text) and _begins("states", text):
        return True
    general = _has("rejecting", text) or not _has("controls", text)
    return general and (_has("detecting", text) or _has("matching", text))


def is_advice(sentence: str, *, of_cue: bool) -> bool:
    """Whether a sentence is about how to find or tell things, and asks for nothing itself."""
    # "Note the speed" is something to do.
    text = re.sub(rf"^(?!(note|remember) (?!that )){_any_of('flags')}\W*", "", sentence.lower())
    flagged = text != sentence.lower()
    commands = _has("commanding", text.replace(" until ", " ") if flagged else text)
    if _PARTICULAR.search(sentence) or commands:
        return False
    if re.search(r"\d", text):
        return flagged and not of_cue and _is_statement(text)
    if of_cue and _is_about_detecting(text):
        return True
    if not of_cue and _is_statement(text) and (flagged or re.match(r"it('s| is) ", text)):
        return flagged or _has("whereabouts", text)
    machinery = _has("machinery", text) or (of_cue and _has("cue_machinery", text))
    # "Use the search box to tell" has a condition in it.
    advises = _begins("advising", text) and not (of_cue and _has("controls", text))
    if _begins("forbidding", text) or (advises and machinery):
        return True
    # "A banner may appear" is what a `when` waits for.
    hedged = _has("varying", text) or (not of_cue and _has("hedges", text))
    hedged = hedged and not re.match(r"(you|we|i)\b", text)
    flagged = flagged and (not of_cue or _has("hedges", text))
    about_itself = of_cue and _begins("itself", text) and _has("hedges", text)
    return about_itself or (
        _begins("states", text)
        and not _has("demanding", text)
        and (hedged or flagged or (_has("markup", text) and not of_cue))
    )
