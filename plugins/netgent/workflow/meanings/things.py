"""Turns the words for one thing into a target: "the second red Play button"."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, is_among, role
from netgent.workflow.meanings.names import Names, is_verbal_word
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token
from netgent.workflow.values import fill


def _may_name(words: str, kind: str) -> bool:
    """Before the word for a control, "accept all" and "email or phone" are names."""
    describes = re.search(r" (and|the|an?|your|my|this)\b", words)
    thing = words.split()[0] in lexicon().meanings["kind"]
    return kind not in ("item", "page", "list", "section") and not (describes or thing)


class Things(Names):
    def kind(self, parts: list[Token]) -> Part:
        return Part("kind", parts[0] if len(parts) == 1 else None)

    def literal(self, parts: list[Token]) -> Part:
        return Part("literal", parts[0][1:-1] if parts[0].type == "QUOTED" else str(parts[0]))

    def ordinal(self, parts: list[Token]) -> Part:
        return Part("nth", int(parts[0].meaning or re.sub(r"\D", "", parts[0])))

    def thing(self, parts: list[Part]) -> Target:
        literals = [part.value for part in parts if part.role == "literal"]
        word, nth = role("kind", parts), role("nth", parts)
        labels = [part.value for part in parts if part.role in ("label", "loose")]
        kind = word.meaning if word else ""
        kind = "item" if nth is not None and word and word.lower() == "listing" else kind
        if role("loose", parts) and not (parts[-1].role == "kind" and _may_name(labels[0], kind)):
            raise MisfitError
        if word and word.lower() == "one" and labels and labels[0].lower() != "top":
            raise MisfitError
        if kind in ("menu", "section", "list") and re.search(" (in|on)$", "".join(labels)):
            raise MisfitError
        # "The logo to get home" has a purpose, and "the link to Help" a name.
        aim = self.written.removeprefix(f"{word} to ").partition(" ")[0] if word else ""
        acts = is_verbal_word(aim) and not is_among(kind, "named_controls")
        if word and self.written.startswith(f"{word} to ") and (kind == "image" or acts):
            raise MisfitError
        if self.written.lower() in lexicon().words["address_bar"] and kind == "field":
            raise MisfitError
        name = literals[0] if literals else role("name", parts)
        if nth is not None and re.search(r" (with|without|and|that) ", "".join(labels)):
            raise MisfitError
        if not (word or labels or name is not None) or not all(map(str.strip, literals)):
            raise MisfitError
        if kind == "item" and role("name", parts, "").isdecimal():
            return Target(self.written, self.written, nth=nth)
        if name is None and labels[1:]:
            labels = [" ".join(labels)] if kind in ("dialog", "message", "form", "page") else labels
            name = labels.pop() if labels[1:] else None
        described = labels[0] if labels else ""
        # In "no products match", the last word is a verb.
        if word == "match" and described.endswith("s"):
            raise MisfitError
        counts = described.lower() in lexicon().meanings["cardinal"] or described == "1"
        if kind == "item" and counts:
            raise MisfitError
        if word and word.endswith("s") and re.search(r"(^| )\d+$", described):
            raise MisfitError
        if not word and re.search(r"\b[a-z]{2,}[^e]ed$", described) and not described[0].isupper():
            raise MisfitError
        # In "Watch this page", the last word is part of the name.
        last = described.rpartition(" ")[2]
        unfinished = (is_among(last, "small") or last == "to") and described[0].isupper()
        framed = f"the {self.written}" in self.sentence.text
        unfinished = unfinished and (kind in ("page", "item") or not framed)
        unfinished = unfinished or (last == "on" and kind == "item" and described[0].isupper())
        if unfinished and kind not in ("button", "link") and name is None and nth is None:
            return Target(self.written, self.written)
        if (
            word
            and name is None
            and is_among(word, "pictures")
            and is_among(described or "site", "owners")
        ):
            described = word.lower()
        if word and word.lower() == "header" and described and not is_among(described, "owners"):
            kind = "heading"
        described = self._without_looks(described, kind) if name is None else described
        noun = role("noun", parts, "") or (word.lower() if kind in ("item", "message") else "")
        if name is not None and described:
            noun = f"{described} {noun}".strip()
        if kind in ("item", "option") and described.lower() in ("top", "bottom") and nth is None:
            described, nth = "", 1 if described.lower() == "top" else -1
        alternatives = re.split(" or | / ", described) if name is None else []
        return Target(
            others=tuple(alternatives if alternatives[1:] else literals[1:]),
            phrase=literals[0] if literals and len(parts) == 1 else self.written,
            label=described if name is None else name,
            kind=kind,
            noun=noun,
            quoted=bool(literals),
            nth=nth,
        )

    def _without_looks(self, described: str, kind: str) -> str:
        """Colours and sizes cannot be checked, and are no part of a name."""
        words = described.split()
        # "The red shirt" is told by its colour.
        coloured = words and is_among(words[0], "hues") and described[-2:].lower() != " x"
        content = kind in ("", "item") and self.sentence.cased and described[:1].islower()
        if coloured and (content or kind == "option"):
            return described
        loosely = kind in ("button", "icon") or not self.sentence.cased or described.endswith(" X")
        while words and (
            words[0] in lexicon().words["looks"]
            or (loosely and (words[1:] or kind == "button") and is_among(words[0], "colours"))
        ):
            if is_among(words[0], "looks") and not is_among(words[0], "colours"):
                # "The main menu" may well be called so.
                return " ".join(words[1:] if words[1:] and words[1][0].isupper() else words)
            words = words[1:]
        if described and not words and kind not in ("dialog", "message", "field", "player", "menu"):
            raise UnreadableError
        return " ".join(words)

    def numbered(self, parts: list[Any]) -> Target:
        if not re.fullmatch(r"#?[1-9]\d*|\{\{.*", parts[-1]):
            raise MisfitError
        thing = self.thing([*parts[:-1], Part("nth", 1)])
        if not thing.kind and " number " not in self.written:
            raise MisfitError
        if self.is_name(self.written) and parts[-1].startswith("#"):
            raise MisfitError
        return fill(replace(thing, number=parts[-1].lstrip("#")), {})
