"""Tells the name of a thing from words that only happen to stand where one could.

Without quotes, a name is a description, which has only nouns and adjectives, or a caption, as a
control shows it. A caption may have small words too, so something must mark it as one: its capital,
or an opening verb where a control is spoken of.
"""

import re
from typing import Any

from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.amounts import Amounts
from netgent.workflow.meanings.building import Part, is_among
from netgent.workflow.parser import MisfitError
from netgent.workflow.tokens import Token
from netgent.workflow.words import canonical

_LONGEST_DESCRIPTION, _LONGEST_CAPTION, _LONGEST_FRAMED = 4, 6, 9
_CHORD = r"^(ctrl|cmd|alt|shift)($|\+)"
_NAMED_AFTER = ("button", "link", "tab", "field", "option", "dropdown", "icon", "radio")


def is_verbal_word(word: str) -> bool:
    return word in lexicon().words["aim"] or word in lexicon().meanings["command"]


def _is_control(word: str) -> bool:
    return is_among(lexicon().meanings["kind"].get(word, ""), "named_controls")


def _is_a_value(text: str) -> bool:
    """An amount, a count, an address or a chord."""
    tables, (opening, *rest) = lexicon().meanings, text.split()
    counts = opening in tables["cardinal"] and rest[:1] != ["time"]
    shapes = (
        rf"\b[\d.]+ ?({'|'.join(tables['unit'])})\b|(second|minute|hour) later",
        r"%|://|=| \+|\}\}th|^(number |no\.)\d|^\d+ more\b",
        _CHORD,
    )
    return counts or text in tables["ordinal"] or any(re.search(s, text.lower()) for s in shapes)


def _describes(text: str) -> bool:
    """Whether it has only nouns and adjectives. A set phrase counts as a noun."""
    phrases = "|".join(lexicon().words["set_name"]).replace(" ", "[ -]")
    words = re.sub(rf"\b({phrases})\b", "name", text.lower()).split()
    for before, word in zip(["", *words], words, strict=False):
        phrasal = word != "to" and word in lexicon().meanings["particle"] and is_verbal_word(before)
        others = ("logic", "prepositions", "participles", "strong_verbs")
        if any(is_among(word, each) for each in others) and not phrasal:
            return False
        if before in ("icon", "button", "shows", "&") or re.match("(top|most|best|non)-", word):
            return False
    # In "the heading New Repository", the first word is no part of the name.
    kind_first = re.match(r"(heading|button|link|tab|text|option) [A-Z]", text)
    introduces = words[1:] and words[0] in lexicon().words["named"]
    return len(words) <= _LONGEST_DESCRIPTION and not (kind_first or introduces)


def _may_be_caption(text: str, longest: int) -> bool:
    """No caption has a further clause, another control, or a place in it."""
    _, *rest = words = text.split()
    if len(words) > longest or (rest and is_among(words[-1], "dangling")) or text == "Click":
        return False
    sets = lexicon().sets
    clauses = (*sets["not_in_captions"], *sets["strong_verbs"], *sets["participles"])
    if any(word in clauses or (_is_control(word) and word[-1] != "s") for word in rest):
        return False
    onward = re.findall(r"(?i) (?:and|to) (\w+) \w", text)
    placed = re.search(
        r"(?i) (on|in|at|of|with|for|from|to) the\b| or (?-i:[A-Z])| .*/|(?<!do) not ", text
    )
    return not (placed or any(is_verbal_word(word.lower()) for word in onward))


class Names(Amounts):
    def param_named(self, words: str) -> str | None:
        """The parameter that words such as "email address" refer to."""
        named = [name for name in self.params if canonical(name) == canonical(words)]
        return f"{{{{{named[0]}}}}}" if len(named) == 1 else None

    def is_name(self, text: str) -> bool:
        """Whether it is written as a page would show it, and not as a description."""
        return text[:1].isupper() and not self.sentence.text.startswith(text)

    def is_shown(self, text: str) -> bool:
        return self.sentence.cased and self.is_name(text)

    def label(self, _: list[Any]) -> Part:
        text = self.written
        shown = self.is_shown(text)
        if _is_a_value(text) or not (self._is_caption(text) if shown else _describes(text)):
            raise MisfitError
        return Part("label", text)

    def _is_caption(self, text: str) -> bool:
        # In "Open Clips and Play the newest", a capital begins the next action.
        acts = re.search(rf" (and|to) (?=\w+ the ){re.escape(text)}", self.sentence.text)
        if re.search(" and [a-z]", text) or (acts and is_verbal_word(text.split()[0].lower())):
            return False
        return self._stands_as_caption(text)

    def _stands_as_caption(self, text: str) -> bool:
        """After "the", with no word for a control, capitals are a habit: "the Newest Clip"."""
        after = re.search(rf"(?i)\bthe (?:\w+ )?{re.escape(text)}(?: (\w+))?", self.sentence.text)
        kind = after and lexicon().meanings["kind"].get((after[1] or "").lower(), "item")
        if after and kind == "item" and (after[1] or "").lower() != "row":
            verbs = map(is_verbal_word, re.findall(r" (?:and|to) (\w+)", text.lower()))
            if any(verbs) or any(is_among(word, "judging") for word in text.split()):
                return False
        return _may_be_caption(text, _LONGEST_CAPTION)

    def joint(self, _: list[Part]) -> Part:
        """ "The Audio and Video page" is one page."""
        if not re.search(rf"(?i){re.escape(self.written)} (page|screen|tab)\b", self.sentence.text):
            raise MisfitError
        return Part("label", self.written)

    def caption(self, _: list[Any]) -> Part:
        """As in "reject all" and "my stuff"."""
        text = self.written.lower()
        joins = {"and", "&", *lexicon().sets["participles"]} & {*text.split()}
        if joins or _is_a_value(text) or not self._stands_as_caption(self.written):
            raise MisfitError
        return Part("caption", self.written)

    def framed(self, words: list[Token]) -> Part:
        """Between "the" and "button", what begins with a capital is a name, whatever its words."""
        frame = re.search(rf"\b[Tt]he {re.escape(self.written)} (\w+)", self.sentence.text)
        if not (
            frame and any(map(str.islower, words[1:])) and _is_control(frame[1].lower())
        ) or frame[1].endswith("s"):
            raise MisfitError
        timed = frame[1].lower() == "button" and re.search(r"\d", self.written)
        marked = timed or (self.sentence.cased and self.written[0].isupper())
        split = f"{words[-1]} {frame[1]}".lower() in lexicon().meanings["kind"]
        if not marked or split or not _may_be_caption(self.written, _LONGEST_FRAMED):
            raise MisfitError
        return Part("name", self.written)

    def titled(self, _: list[Part]) -> Part:
        if not (self.written[0].isupper() and self.sentence.cased) or self._continues_a_name():
            raise MisfitError
        if self.written.split()[0].lower() in ("page", "screen", "pin", "urls"):
            raise MisfitError
        return Part("name", self.written)

    def set_name(self, _: list[Token]) -> Part:
        return Part("label", self.written)

    def pledge(self, words: list[Token]) -> Part:
        """What a checkbox says may be a whole sentence: "I have read and agree to the terms"."""
        breaks = (*lexicon().sets["strong_verbs"], "then", "if", "unless", "submit", "continue")
        onward = re.search(r" and (?!agree|accept|understand|consent|[A-Z])", self.written)
        if any(word.lower() in breaks for word in words) or (onward and words[0] != "have"):
            raise MisfitError
        return Part("caption", self.written)

    def names(self, parts: list[Part]) -> Part:
        """ "Resume or Play" and "Username or email" need no word for their kind."""
        if not self.is_name(self.written) or any(map(is_verbal_word, self.written.split()[1:])):
            raise MisfitError
        return parts[0]

    def either(self, parts: list[Part]) -> Part:
        return Part("label", " or ".join(part.value for part in parts))

    def noun(self, _: list[Token]) -> Part:
        others = ("prepositions", "participles", "verbs")
        if self.written.endswith("ing") or any(is_among(self.written, each) for each in others):
            raise MisfitError
        bare = f"the {self.written}".lower() not in self.sentence.text.lower()
        if bare and self.written.istitle() and is_verbal_word(self.written.lower()):
            raise MisfitError
        return Part("noun", self.written)

    def proper(self, parts: list[Token]) -> Part:
        if parts[-1].lower() in lexicon().meanings["kind"] or is_among(parts[0], "participles"):
            raise MisfitError
        if self._continues_a_name() or is_among(self.written, "secret"):
            raise MisfitError
        return Part("name", self.written)

    def _continues_a_name(self) -> bool:
        """ "Playback Speed" is no player called Speed."""
        before = re.search(rf"\b([A-Z]\w*) {re.escape(self.written)}", self.sentence.text)
        kind = lexicon().meanings["kind"].get(before[1].lower(), "") if before else ""
        return bool(kind) and self.written[0].isalpha() and kind not in _NAMED_AFTER
