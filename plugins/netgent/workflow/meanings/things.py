"""Turns the words for one thing into a target: "the second red Play button"."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, is_among, role, roles
from netgent.workflow.meanings.names import Names
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token
from netgent.workflow.values import fill


class Things(Names):
    def kind(self, parts: list[Token]) -> Part:
        return Part("kind", parts[0] if len(parts) == 1 else None)

    def literal(self, parts: list[Token]) -> Part:
        return Part("literal", parts[0][1:-1] if parts[0].type == "QUOTED" else str(parts[0]))

    def ordinal(self, parts: list[Token]) -> Part:
        return Part("nth", int(parts[0].meaning or re.sub(r"\D", "", parts[0])))

    def thing(self, parts: list[Part]) -> Target:
        literals = roles("literal", parts)
        word, nth = role("kind", parts), role("nth", parts)
        labels = roles("label", parts)
        kind = word.meaning if word else ""
        entitled = (
            kind in ("page", "dialog")
            and f"the {self.written}".lower() in self.sentence.text.lower()
        )
        if role("caption", parts) and word and not (is_among(kind, "named_controls") or entitled):
            raise MisfitError
        if word and word.lower() == "one" and labels and labels[0].lower() != "top":
            raise MisfitError
        # "The logo to get home" has a purpose, and "the link to Help" a name.
        if word and self.written.startswith(f"{word} to ") and not is_among(kind, "named_controls"):
            raise MisfitError
        if self.written.lower() in lexicon().words["address_bar"] and kind == "field":
            raise MisfitError
        name = literals[0] if literals else role("name", parts, role("caption", parts))
        if not (word or labels or name is not None) or not all(map(str.strip, literals)):
            raise MisfitError
        if kind == "item" and role("name", parts, "").isdecimal():
            if is_among(word, "unnumbered"):
                raise UnreadableError
            return Target(self.written, self.written, nth=nth)
        if name is None and labels[1:]:
            if kind in ("form", "page") and not self.is_name(labels[1]):
                raise MisfitError
            labels = [" ".join(labels)] if kind in ("dialog", "message", "form", "page") else labels
            name = labels.pop() if labels[1:] else None
        described = labels[0] if labels else ""
        # In "no products match", the last word is a verb.
        if word == "match" and described.endswith("s"):
            raise MisfitError
        counts = described.lower() in lexicon().meanings["cardinal"] or described == "1"
        if kind == "item" and (counts or described.startswith("next ")):
            raise MisfitError
        if word and word.endswith("s") and re.search(r"(^| )\d+$", described):
            raise MisfitError
        dotted = re.fullmatch(r"[a-z\d.-]+\.([a-z]{2,})", described)
        if dotted and not (word or is_among(dotted[1], "extensions")):
            raise UnreadableError
        predicate = re.search(r"\b[a-z]{2,}([^e]ed|[a-z]ing)$", described)
        if predicate and not (word or described[0].isupper() or is_among(predicate[0], "in_ing")):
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
        if (
            word
            and word.lower() == "header"
            and (name or not is_among(described or "site", "owners"))
        ):
            kind = "heading"
        described = self._without_looks(described, kind) if name is None else described
        described = described.removesuffix("'s")
        noun = role("noun", parts, "") or (word.lower() if kind in ("item", "message") else "")
        if name is not None and described:
            noun = f"{described} {noun}".strip()
        end, _, rest = described.lower().partition(" ")
        listed = not rest if kind in ("item", "option") else not kind and rest.isalpha()
        if listed and end in ("top", "bottom") and nth is None and not self.is_shown(described):
            described, nth = rest, 1 if end == "top" else -1
        place = ""
        side, _, rest = described.partition(" ")
        if (
            kind in ("field", "list")
            and side in lexicon().meanings["place"]
            and not rest.isdecimal()
        ):
            described, place = rest, lexicon().meanings["place"][side]
        alternatives = re.split(" or | / ", described) if name is None else []
        return Target(
            others=tuple(alternatives if alternatives[1:] else literals[1:]),
            phrase=literals[0] if literals and len(parts) == 1 else self.written,
            label=described if name is None else name,
            kind=kind,
            noun=noun,
            quoted=bool(literals),
            nth=nth,
            place=place,
        )

    def _without_looks(self, described: str, kind: str) -> str:
        """Colours and sizes cannot be checked, and are no part of a name."""
        words = described.split()
        # "The red shirt" is told by its colour.
        coloured = words and is_among(words[0], "hues") and not re.search(r" [A-Z]| x$", described)
        content = kind in ("", "item") and self.sentence.cased and described[:1].islower()
        bare = not (
            kind or re.search(rf"(?i)\b(the|an?) {re.escape(described)}", self.sentence.text)
        )
        if bare or (coloured and (content or kind == "option")):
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
