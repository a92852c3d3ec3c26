"""Tells the name of a thing from words that only happen to stand where one could."""

import re
from typing import Any

from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.amounts import Amounts
from netgent.workflow.meanings.building import Part, is_among, roles
from netgent.workflow.parser import MisfitError
from netgent.workflow.tokens import Token
from netgent.workflow.words import canonical

_LONGEST_NAME, _LONGEST_DESCRIPTION, _LONGEST_OPENING = 6, 4, 3
_MOST_SMALL_WORDS = 2
_LONGEST_CAPTION = 9
_NAMED_AFTER = ("button", "link", "tab", "field", "option", "dropdown", "icon", "radio")


def _has_structure(words: list[str]) -> bool:
    """Whether plain words say more than what a thing is called: "the progress bar to the end"."""
    kinds, particles = lexicon().meanings["kind"], lexicon().meanings["particle"]
    for n, word in enumerate(words):
        if is_among(word, "participles") and words != ["following"]:
            return True
        if is_among(word, "prepositions") and words[1:]:
            opens = n == 0 and word not in ("up", "down")
            dangles = n == len(words) - 1 and word not in particles
            aims = (
                word == "to" and words[n + 1 :] and is_verbal_word(words[n + 1]) and words[n + 2 :]
            )
            if opens or dangles or aims or word == "for" or (n and words[n - 1] in kinds):
                return True
    return False


def is_verbal_word(word: str) -> bool:
    return word in lexicon().words["aim"] or word in lexicon().meanings["command"]


class Names(Amounts):
    def param_named(self, words: str) -> str | None:
        """The parameter that words such as "email address" refer to."""
        named = [name for name in self.params if canonical(name) == canonical(words)]
        return f"{{{{{named[0]}}}}}" if len(named) == 1 else None

    def is_name(self, text: str) -> bool:
        """Whether it is written as a page would show it, and not as a description."""
        return text[:1].isupper() and not self.sentence.text.startswith(text)

    def label(self, parts: list[Any]) -> Part:
        text, words = self.written, self.written.lower().split()
        unnamed = _LONGEST_OPENING if text[0].isupper() else _LONGEST_DESCRIPTION
        amount = re.search(rf"%|\d ?({'|'.join(lexicon().meanings['unit'])})\b", text.lower())
        verbs = (*lexicon().sets["strong_verbs"], *lexicon().sets["participles"])
        acts = any(word in verbs for word in text.split()) or text == "Click"
        counts = text in lexicon().meanings["cardinal"] or re.search(r"://|[a-z] \+ |=", text)
        tables = lexicon().meanings
        numbered = words[1:] and text.split()[0] in tables["cardinal"] and words[1] != "time"
        if numbered or text in tables["ordinal"] or re.search(r"[a-z] (icon|button) [a-z]", text):
            raise MisfitError
        # In "the heading New Repository", the first word is no part of the name.
        if re.match(r"(heading|button|link|tab|text|option|[a-z ]+ to) [A-Z]|.*\}\}th", text):
            raise MisfitError
        introduces = words[1:] and (
            words[0] in lexicon().words["named"] or words[:2] == ["case", "of"]
        )
        if (
            amount
            or counts
            or acts
            or introduces
            or len(words) > (_LONGEST_NAME if self.is_name(text) else unnamed)
        ):
            raise MisfitError
        if not (self.is_name(text) and self.sentence.cased) and _has_structure(words):
            raise MisfitError
        if self._only_looks_like_a_name(text, words):
            raise MisfitError
        # "Terms and Conditions" and "Forgot your password" are names; "Play and relax" is not.
        if is_among(words[-1], "joints") or re.search(r"(?i)(n't| not)$", text):
            raise MisfitError
        if len(roles("conjoined", parts)) > _MOST_SMALL_WORDS:
            raise MisfitError
        if not self.sentence.cased and {"the", "a", "an"} & set(words):
            raise MisfitError
        unsure = not text[0].isupper() or re.search(" (and|or|&) [a-z]", text)
        loose = roles("conjoined", parts) and unsure
        return Part("loose" if loose else "label", text)

    def _only_looks_like_a_name(self, text: str, words: list[str]) -> bool:
        """Many give capitals to all their nouns: "the Channel with the Most Viewers"."""
        placed = re.search(r" (on|in|at|of|with|for) the\b| the$| for .* and | shows ", text)
        aim = re.search(r" to (\w+) \w", text) or re.search(r" and (\w+) the ", text)
        if re.search(rf" (and|to) (?=\w+ the ){re.escape(text)}", self.sentence.text):
            return is_verbal_word(words[0])
        key = re.match(r"(?i)(ctrl|cmd|alt|shift)($|\+)", text)
        if placed or key or (aim and is_verbal_word(aim[1].lower())):
            return True
        described = re.search(rf"(?i)\bthe {re.escape(text)}(?: (\w+))?", self.sentence.text)
        kind = lexicon().meanings["kind"].get((described[1] or "").lower()) if described else "page"
        if kind not in (None, "item") or (described and (described[1] or "").lower() == "row"):
            return False
        second = re.search(r" and (\w+)", text)
        judged = any(is_among(word, "judging") for word in words)
        return judged or bool(second and is_verbal_word(second[1].lower()))

    def titled(self, parts: list[Part]) -> Part:
        if parts[0].role != "label" or not (self.written[0].isupper() and self.sentence.cased):
            raise MisfitError
        if (
            self.written.split()[0].lower() in ("page", "screen", "pin", "urls")
            or self._continues_a_name()
        ):
            raise MisfitError
        return Part("name", self.written)

    def caption(self, words: list[Token]) -> Part:
        """Between "the" and "button", what begins with a capital is a name, whatever its words."""
        framed = re.search(rf"\b[Tt]he {re.escape(self.written)} (\w+)", self.sentence.text)
        kinds = lexicon().meanings["kind"]
        timed = framed and framed[1].lower() == "button" and re.search(r"\d", self.written)
        if not (
            framed and words[2:] and (timed or (self.sentence.cased and self.written[0].isupper()))
        ):
            raise MisfitError
        if not is_among(kinds.get(framed[1], ""), "named_controls") or framed[1].endswith("s"):
            raise MisfitError
        if f"{words[-1]} {framed[1]}" in kinds:
            raise MisfitError
        inner = [word for word in words[1:] if word.islower()]
        others = (*lexicon().sets["not_in_captions"], *lexicon().sets["strong_verbs"])
        controls = (kinds.get(word, "") for word in inner if not word.endswith("s"))
        if {*inner} & {*others} or any(is_among(kind, "named_controls") for kind in controls):
            raise MisfitError
        if not inner or words[_LONGEST_CAPTION:] or re.search(r" or [A-Z]|/", self.written):
            raise MisfitError
        return Part("name", self.written)

    def sort_of(self, _: list[Token]) -> Part:
        """In "the course Computer Networks", the first word says what it is."""
        named = re.search(
            rf"the {re.escape(self.written)}((?: [A-Z][a-z]+)+) ?(\w*)", self.sentence.text
        )
        kinds = lexicon().meanings["kind"]
        if not (named and re.fullmatch("[a-z]+", self.written)):
            raise MisfitError
        if self.written in kinds or named[2] in kinds or named[1].split()[-1].lower() in kinds:
            raise MisfitError
        if self.written in lexicon().words["looks"] or is_among(self.written, "vague"):
            raise MisfitError
        return self.noun([])

    def set_name(self, _: list[Token]) -> Part:
        return Part("label", self.written)

    def pledge(self, words: list[Token]) -> Part:
        """What a checkbox says may be a whole sentence: "I have read and agree to the terms"."""
        if words[0] not in ("I", "This"):
            raise MisfitError
        return self.ticked(words)

    def ticked(self, words: list[Token]) -> Part:
        if not (words[1:] and self.sentence.cased and self.is_name(self.written)):
            raise MisfitError
        ticked = re.search(
            rf"(?i)(tick|check|next to) {re.escape(self.written)}", self.sentence.text
        )
        breaks = (*lexicon().sets["strong_verbs"], "then", "if", "unless", "submit", "continue")
        if words[0] not in ("I", "This") and {"is", "are"} & {*words}:
            raise MisfitError
        onward = re.search(r" and (?!agree|accept|understand|consent|[A-Z])", self.written)
        if not ticked or any(word in breaks for word in words) or (onward and words[1] != "have"):
            raise MisfitError
        return Part("name", self.written)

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
        before = re.search(rf" ([A-Z]\w*) {re.escape(self.written)}", self.sentence.text)
        kind = lexicon().meanings["kind"].get(before[1].lower(), "") if before else ""
        return bool(kind) and self.written[0].isalpha() and kind not in _NAMED_AFTER
