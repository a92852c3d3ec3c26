"""Turns the grammar's noun phrases and amounts into values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from lark import Token, Transformer, v_args
from lark.tree import Meta
from msgspec.structs import replace

from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.steps import Amount
from netgent.workflow.values import PLACEHOLDER
from netgent.workflow.words import canonical

T = TypeVar("T")
IT = Target("it")
_LONGEST_LABEL = 6


class UnreadableError(Exception):
    """The sentence fits the grammar, but what it means is not certain."""


@dataclass(frozen=True)
class Part:
    """A piece of a phrase, named after the rule that made it."""

    role: str
    value: Any


def first(kind: type[T], parts: list[Any]) -> T | None:
    return next((part for part in parts if isinstance(part, kind)), None)


def role(name: str, parts: list[Any], default: Any = None) -> Any:
    return next((p.value for p in parts if isinstance(p, Part) and p.role == name), default)


def meaning(token: str, table: str) -> str:
    return lexicon().meanings[table][token.lower()]


def meant(name: str, parts: list[Any]) -> str | None:
    """What the first token of a class in the lexicon stands for."""
    tokens = (p for p in parts if isinstance(p, Token) and p.type == name.upper())
    return next((meaning(token, name) for token in tokens), None)


class Phrases(Transformer[Token, Any]):
    def __init__(self, text: str, params: Mapping[str, str]) -> None:
        super().__init__()
        self.source = text
        self.params = params

    def written(self, meta: Meta) -> str:
        return self.source[meta.start_pos : meta.end_pos].strip()

    def param_named(self, words: str) -> str | None:
        """The parameter that words such as "email address" refer to."""
        named = [name for name in self.params if canonical(name) == canonical(words)]
        return f"{{{{{named[0]}}}}}" if len(named) == 1 else None

    @v_args(meta=True)
    def label(self, meta: Meta, parts: list[Any]) -> Part:
        text = self.written(meta)
        # "The progress bar to 75%" is a thing and a place, however it was parsed.
        before_particle = re.findall(r"(\w+) (?:to|in|on|up|down|off|out) ", text.lower())
        swallows = (
            "%" in text
            or text.startswith(("of ", "to ", "up ", "in ", "on ", "for ", "by "))
            or any(word in lexicon().meanings["kind"] for word in before_particle)
        )
        if len(parts) > _LONGEST_LABEL or swallows:
            raise UnreadableError
        return Part("label", text)

    def word(self, parts: list[Token]) -> Part:
        return Part("word", str(parts[0]))

    def noun(self, parts: list[Token]) -> Part:
        return Part("noun", str(parts[0]))

    def proper(self, parts: list[Token]) -> Part:
        return Part("name", " ".join(parts))

    def kind(self, parts: list[Token]) -> Part:
        return Part("kind", str(parts[0]) if len(parts) == 1 else "")

    def literal(self, parts: list[Token]) -> Part:
        return Part("literal", parts[0][1:-1] if parts[0].type == "QUOTED" else str(parts[0]))

    def ordinal(self, parts: list[Token]) -> Part:
        return Part("nth", int(meant("ordinal", parts) or parts[0][:-2]))

    def place(self, parts: list[Token]) -> Part:
        return Part("place", meant("place", parts))

    @v_args(meta=True)
    def thing(self, meta: Meta, parts: list[Part]) -> Target:
        literals = [part.value for part in parts if part.role == "literal"]
        word, described = role("kind", parts, ""), role("label", parts, "")
        kind = meaning(word, "kind") if word else ""
        name = literals[0] if literals else role("name", parts)
        noun = role("noun", parts, "") or (word.lower() if kind in ("item", "message") else "")
        if name is not None and described:
            noun = f"{described} {noun}".strip()
        phrase, nth = self.written(meta), role("nth", parts)
        if kind == "item" and described.lower() == "top" and nth is None:
            described, nth = "", 1
        alternatives = re.split(" or | / ", described) if name is None else []
        return Target(
            others=tuple(alternatives if alternatives[1:] else literals[1:]),
            phrase=literals[0] if literals and len(parts) == 1 else phrase,
            label=described if name is None else name,
            kind=kind,
            noun=noun,
            quoted=bool(literals),
            nth=nth,
        )

    @v_args(meta=True)
    def target(self, meta: Meta, parts: list[Any]) -> Target:
        return self._situated(meta, parts)

    @v_args(meta=True)
    def every_target(self, meta: Meta, parts: list[Any]) -> Target:
        if parts[0].nth is not None:
            raise UnreadableError
        return replace(self._situated(meta, parts), every=True)

    def affixes(self, parts: list[Any]) -> dict[str, str]:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return {meaning(affix, "affix"): text.value for affix, text in pairs}

    def affixed_target(self, parts: list[Any]) -> Target:
        thing: Target = parts[0]
        return replace(thing, nth=thing.nth or 1, **parts[1])

    def _situated(self, meta: Meta, parts: list[Any]) -> Target:
        thing, *scopes = (part for part in parts if isinstance(part, Target))
        scope = scopes[0] if scopes else None
        if scope and thing.label and not (thing.kind or thing.quoted or scope.label):
            # With no article, "Log in button" is one thing, not a log in a button.
            text = self.written(meta)
            joined = re.search(
                rf"({re.escape(thing.label)} (?i:in|on)) {re.escape(scope.phrase)}$", text
            )
            if joined:
                return replace(scope, phrase=joined[0], label=joined[1], nth=thing.nth)
        if scope and thing.phrase.lower() == "list" and " of " in self.written(meta):
            return replace(scope, every=True)
        if scope and scope.kind == "page" and not scope.quoted and scope.nth is None:
            scope = None
        phrase = self.written(meta) if scope and not thing.quoted else thing.phrase
        return replace(thing, phrase=phrase, scope=scope, place=role("place", parts, ""))

    def random_target(self, parts: list[Target]) -> Target:
        return replace(parts[0], nth=0)

    def it(self, _: list[Any]) -> Target:
        return IT

    def option(self, parts: list[Target]) -> Target:
        return parts[0]

    def pair(self, parts: list[Any]) -> Target:
        name = f"{parts[0].value} and {parts[1]}"
        return Target(name, name)

    def targets(self, parts: list[Target]) -> Part:
        """A kind or scope that only the last one has is shared: "the A and B boxes"."""
        last = parts[-1]
        if len(parts) > 1 and parts[0].every and "both" in self.source.lower():
            parts = [replace(part, every=part.phrase.endswith("s")) for part in parts]
            last = parts[-1]
        shared = [
            replace(
                part,
                kind=part.kind or (last.kind if last.label and last.phrase.endswith("s") else ""),
                scope=part.scope or (last.scope if last.kind == part.kind else None),
            )
            for part in parts[:-1]
        ]
        return Part("targets", (*shared, last))

    def value(self, parts: list[Part]) -> Part:
        return Part("value", parts[0].value)

    @v_args(meta=True)
    def bare_text(self, meta: Meta, _: list[Any]) -> Part:
        text = self.written(meta)
        return Part("value" if PLACEHOLDER.search(text) else "bare", text)

    def bare_value(self, parts: list[Token]) -> Part:
        return Part("bare", str(parts[0]))

    def named_value(self, parts: list[Part]) -> Part:
        if not (param := self.param_named(parts[0].value)):
            raise UnreadableError
        return Part("value", param)

    def address(self, parts: list[Token]) -> Part:
        url = parts[0][1:-1] if parts[0].type == "QUOTED_URL" else str(parts[0])
        if not re.match(r"https?://|/|\{\{", url):
            url = ("http://" if re.match(r"localhost|\d", url) else "https://") + url
        return Part("url", url)

    def number(self, parts: list[Token]) -> Amount:
        if parts[0].type == "PARAM":
            return Amount(1, str(parts[0]))
        return Amount(float(meant("cardinal", parts) or parts[0]))

    def count(self, parts: list[Amount]) -> Amount:
        if parts[0].value < 1 or parts[0].value % 1:
            raise UnreadableError
        return parts[0]

    def duration(self, parts: list[Any]) -> Part:
        amounts = [
            replace(amount, value=amount.value * float(meaning(unit, "unit")))
            for amount, unit in zip(parts[::2], parts[1::2], strict=True)
        ]
        if any(a.value < 0 or (a.times != "1" and len(amounts) > 1) for a in amounts):
            raise UnreadableError
        return Part("seconds", Amount(sum(amount.value for amount in amounts), amounts[0].times))

    def share(self, parts: list[Any]) -> Part:
        if isinstance(parts[0], Amount):
            amount = replace(parts[0], value=parts[0].value / 100)
        elif parts[0].type == "RATIO":
            above, below = parts[0].split("/")
            amount = Amount(int(above) / int(below))
        else:
            amount = Amount(float(meaning(parts[0], "share")))
        if not 0 <= amount.value <= 1:
            raise UnreadableError
        return Part("fraction", amount)

    def plain(self, parts: list[Token]) -> Part:
        return Part("value", self.number(parts))

    def position(self, parts: list[Any]) -> Part:
        where = parts[0]
        if isinstance(where, Token):
            units = reversed(where.split(":"))
            where = Part("seconds", Amount(sum(int(n) * 60.0**i for i, n in enumerate(units))))
        return Part("position", where)

    def surface(self, parts: list[Any]) -> Part:
        """Only the page itself is scrolled, so a sentence about one of its panels is left open."""
        if meant("kind", parts) in ("section", "dialog", "menu", "field", "dropdown"):
            return Part("panel", True)
        return Part("surface", True)

    def medium(self, parts: list[Token]) -> Part:
        return Part("medium", str(parts[0]).lower())
