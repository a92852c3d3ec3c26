"""Tells the name of a thing from words that only happen to stand where one could."""

import re
from typing import Any

from netgent.workflow.amounts import Amounts
from netgent.workflow.building import Part, is_among, roles
from netgent.workflow.lexicon import lexicon
from netgent.workflow.parser import MisfitError
from netgent.workflow.tokens import Token
from netgent.workflow.words import canonical

_LONGEST_NAME, _LONGEST_DESCRIPTION, _LONGEST_OPENING = 6, 4, 3
_MOST_SMALL_WORDS = 2


def _has_structure(words: list[str]) -> bool:
    """Whether plain words say more than what a thing is called: "the progress bar to the end"."""
    kinds, particles = lexicon().meanings["kind"], lexicon().meanings["particle"]
    for n, word in enumerate(words):
        if is_among(word, "participles"):
            return True
        if is_among(word, "prepositions") and words[1:]:
            opens = n == 0 and word not in ("up", "down")
            dangles = n == len(words) - 1 and word not in particles
            if opens or dangles or (n and words[n - 1] in kinds):
                return True
    return False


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
        acts = any(word in verbs for word in text.split())
        counts = text in lexicon().meanings["cardinal"] or re.search(r"://|[a-z] \+ ", text)
        introduces = words[1:] and words[0] in lexicon().words["named"]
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
        # "Terms and Conditions" and "Forgot your password" are names; "Play and relax" is not.
        if is_among(words[-1], "joints") or len(roles("conjoined", parts)) > _MOST_SMALL_WORDS:
            raise MisfitError
        if not self.sentence.cased and {"the", "a", "an"} & set(words):
            raise MisfitError
        unsure = not text[0].isupper() or re.search(" (and|or|&) [a-z]", text)
        loose = roles("conjoined", parts) and unsure
        return Part("loose" if loose else "label", text)

    def titled(self, parts: list[Part]) -> Part:
        if parts[0].role != "label" or not (self.written[0].isupper() and self.sentence.cased):
            raise MisfitError
        return Part("name", self.written)

    def either(self, parts: list[Part]) -> Part:
        return Part("label", " or ".join(part.value for part in parts))

    def noun(self, _: list[Token]) -> Part:
        others = ("prepositions", "participles", "verbs")
        if self.written.endswith("ing") or any(is_among(self.written, each) for each in others):
            raise MisfitError
        return Part("noun", self.written)

    def proper(self, parts: list[Token]) -> Part:
        if parts[-1].lower() in lexicon().meanings["kind"] or is_among(parts[0], "participles"):
            raise MisfitError
        return Part("name", self.written)
