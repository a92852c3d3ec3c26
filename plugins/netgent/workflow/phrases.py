"""Turns the grammar's noun phrases into targets and texts."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.building import Part, first, is_among, meant, role
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.names import Names
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.steps import Amount
from netgent.workflow.tokens import Token
from netgent.workflow.values import PLACEHOLDER, fill

IT = Target("it")
_NAMED_BY_PURPOSE = (
    "page",
    "field",
    "checkbox",
    "icon",
    "tab",
    "dropdown",
    "form",
    "table",
    "radio",
)


def _may_name(words: str, kind: str) -> bool:
    """Before the word for a control, "accept all" and "email or phone" are names."""
    describes = re.search(r" (and|the|an?|your|my|this)\b", words)
    thing = words.split()[0] in lexicon().meanings["kind"]
    return kind not in ("item", "page", "list", "section") and not (describes or thing)


class Phrases(Names):
    def kind(self, parts: list[Token]) -> Part:
        return Part("kind", parts[0] if len(parts) == 1 else None)

    def literal(self, parts: list[Token]) -> Part:
        return Part("literal", parts[0][1:-1] if parts[0].type == "QUOTED" else str(parts[0]))

    def ordinal(self, parts: list[Token]) -> Part:
        return Part("nth", int(parts[0].meaning or re.sub(r"\D", "", parts[0])))

    def place(self, parts: list[Token]) -> Part:
        return Part("place", meant("place", parts))

    def counted_from(self, parts: list[Token]) -> Part:
        return Part("from", meant("place", parts))

    def thing(self, parts: list[Part]) -> Target:
        literals = [part.value for part in parts if part.role == "literal"]
        word, nth = role("kind", parts), role("nth", parts)
        labels = [part.value for part in parts if part.role in ("label", "loose")]
        kind = word.meaning if word else ""
        if role("loose", parts) and not (parts[-1].role == "kind" and _may_name(labels[0], kind)):
            raise MisfitError
        if word and word.lower() == "one" and labels:
            raise MisfitError
        if kind in ("menu", "section", "list") and re.search(" (in|on)$", "".join(labels)):
            raise MisfitError
        # "The logo to get home" has a purpose, and "the link to Help" a name.
        if word and self.written.lower().startswith(f"{word.lower()} to ") and kind == "image":
            raise MisfitError
        name = literals[0] if literals else role("name", parts)
        if kind == "item" and role("name", parts, "").isdecimal():
            return Target(self.written, self.written, nth=nth)
        if name is None and labels[1:]:
            labels = [" ".join(labels)] if kind in ("dialog", "message", "form", "page") else labels
            name = labels.pop() if labels[1:] else None
        described = labels[0] if labels else ""
        if word and word.endswith("s") and re.search(r"(^| )\d+$", described):
            raise MisfitError
        if not word and re.search(r"\b[a-z]{2,}[^e]ed$", described) and not described[0].isupper():
            raise MisfitError
        # In "Watch this page", the last word is part of the name.
        unfinished = is_among(described.rpartition(" ")[2], "small") and described[0].isupper()
        if unfinished and kind in ("page", "item") and name is None and nth is None:
            return Target(self.written, self.written)
        if word and not described and name is None and is_among(word, "pictures"):
            described = word.lower()
        looks, _, rest = described.partition(" ")
        if looks in lexicon().words["looks"] and rest[:1].isupper():
            described = rest
        noun = role("noun", parts, "") or (word.lower() if kind in ("item", "message") else "")
        if name is not None and described:
            noun = f"{described} {noun}".strip()
        if kind == "item" and described.lower() == "top" and nth is None:
            described, nth = "", 1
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

    def numbered(self, parts: list[Any]) -> Target:
        if not re.fullmatch(r"#?[1-9]\d*|\{\{.*", parts[-1]):
            raise MisfitError
        thing = self.thing([*parts[:-1], Part("nth", 1)])
        if self.is_name(self.written) and parts[-1].startswith("#"):
            raise MisfitError
        return fill(replace(thing, number=parts[-1].lstrip("#")), {})

    def target(self, parts: list[Any]) -> Target:
        thing, *scopes = (part for part in parts if isinstance(part, Target))
        if side := role("from", parts):
            if not thing.nth or thing.nth < 0 or " " in side:
                raise MisfitError
            return replace(thing, nth=thing.nth * (-1 if side in ("right", "bottom") else 1))
        if scopes:
            return self._within(replace(thing, place=role("place", parts, "")), scopes[0])
        return replace(thing, place=role("place", parts, ""))

    def _within(self, thing: Target, scope: Target) -> Target:
        if scope.scope and scope.noun == "row" and not scope.label and scope.nth is None:
            scope = scope.scope
        if (
            scope.selector
            or (scope.scope and scope.scope.scope)
            or is_among(scope.phrase, "abstractions")
        ):
            raise MisfitError
        if is_among(thing.phrase, "abstractions"):
            raise MisfitError
        joint = self.written.partition(thing.phrase)[2].strip("\"'` ").partition(" ")[0].lower()
        if whole := self._as_one(thing, joint, scope):
            return whole
        # "For offline viewing" is a purpose, not a place.
        named = scope.nth is not None or (self.is_name(scope.phrase) and self.sentence.cased)
        if joint in ("for", "by") and not (named or scope.quoted):
            raise MisfitError
        everywhere = scope.kind == "page" and not scope.quoted and scope.nth is None
        listed = is_among(scope.phrase, "collections") or is_among(scope.phrase, "wholes")
        if everywhere or (thing.nth is not None and listed):
            return thing
        return replace(thing, phrase=thing.phrase if thing.quoted else self.written, scope=scope)

    def _as_one(self, thing: Target, joint: str, scope: Target) -> Target | None:
        """Where what looks like a thing in a place is one thing."""
        bare = not (scope.quoted or scope.label or scope.nth is not None)
        # With no article, "Log in button" is not a log in a button.
        pattern = rf"({re.escape(thing.label)} (?i:in|on)) {re.escape(scope.phrase)}$"
        joined = re.search(pattern, self.written)
        named = bare and scope.kind not in ("menu", "section", "list", "table")
        if joined and named and thing.label and not (thing.kind or thing.quoted):
            return replace(scope, phrase=joined[0], label=joined[1], nth=thing.nth)
        if joint == "of" and is_among(thing.phrase, "collections") and scope.phrase.endswith("s"):
            return replace(scope, every=True)
        plain = thing.nth is None and not thing.label and scope.nth is None
        by_name = thing.kind in ("button", "link") and self.is_name(scope.phrase) and joint == "of"
        if plain and (by_name or thing.kind in _NAMED_BY_PURPOSE) and joint in ("of", "for"):
            name = scope.label if scope.quoted else scope.phrase
            return replace(thing, label=name, quoted=scope.quoted, phrase=name, scope=scope.scope)
        return None

    def every_target(self, parts: list[Any]) -> Target:
        if parts[0].nth is not None:
            raise UnreadableError
        return replace(self.target(parts), every=True)

    def counted(self, parts: list[Any]) -> Part:
        count: Amount = parts[0]
        if parts[1].kind == "page" or parts[1].label == "pages":
            raise MisfitError
        return Part("counted", (self.every_target(parts[1:]), count))

    def affixes(self, parts: list[Any]) -> dict[str, str]:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return {affix.meaning: text.value for affix, text in pairs}

    def affixed_target(self, parts: list[Any]) -> Target:
        thing: Target = parts[0]
        return replace(thing, nth=thing.nth or 1, **parts[1])

    def random_target(self, parts: list[Any]) -> Target:
        return replace(self.target(parts), nth=0)

    def selected(self, parts: list[Any]) -> Target:
        selector, thing = parts[-1][1:-1], first(Target, parts) or Target("element")
        # A parameter can be escaped for CSS, but XPath has no way to.
        if thing.nth is not None or (selector.startswith("xpath") and "{{" in selector):
            raise UnreadableError
        return replace(thing, selector=selector)

    def it(self, _: list[Any]) -> Target:
        return IT

    def option(self, parts: list[Target]) -> Target:
        return parts[0]

    def pair(self, parts: list[Any]) -> Target:
        name = f"{parts[0].value} and {parts[1]}"
        if not (self.is_name(name) and is_among(parts[1], "second_halves")):
            raise MisfitError
        return Target(name, name)

    def targets(self, parts: list[Target]) -> Part:
        """A kind or scope that only the last one has is shared: "the A and B boxes"."""
        if len(parts) > 1 and parts[0].every and self.written.lower().startswith("both"):
            parts = [replace(part, every=part.phrase.endswith("s")) for part in parts]
        if any(is_verbal(p) and f"the {p.phrase}" not in self.written for p in parts[1:]):
            raise MisfitError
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

    given = value

    def bare_text(self, _: list[Any]) -> Part:
        return Part("value" if PLACEHOLDER.search(self.written) else "bare", self.written)

    def bare_value(self, _: list[Any]) -> Part:
        return Part("bare", self.written)

    def unquoted(self, parts: list[Token]) -> Part:
        if any(is_among(word, "joints") for word in parts):
            raise MisfitError
        return Part("literal", self.written)

    def named_value(self, parts: list[Part]) -> Part:
        if not (param := self.param_named(parts[0].value)):
            raise MisfitError
        return Part("value", param)

    def address(self, parts: list[Token]) -> Part:
        url = parts[0][1:-1] if parts[0].type == "QUOTED_URL" else str(parts[0])
        if not re.match(r"https?://|/|\{\{", url):
            url = ("http://" if re.match(r"localhost|\d+\.\d", url) else "https://") + url
        return Part("url", url)

    def address_param(self, parts: list[Token]) -> Part:
        name = parts[0].strip("{}")
        said = re.findall(r"(?i)(\w+):? \{\{", self.sentence.text)
        words = [*re.split(r"[_\d-]", name), *(w for w in said if w.lower() == "url")]
        named_so = any(is_among(word, "addresses") for word in words)
        if not (named_so or self.params.get(name, "").startswith(("http://", "https://", "/"))):
            raise MisfitError
        return Part("url", str(parts[0]))


def is_verbal(target: Target) -> bool:
    """Whether what follows "and" is rather a further thing to do."""
    word = target.phrase.split(" ")[0]
    verbs = (lexicon().words["aim"], lexicon().meanings["command"])
    acts = any(word in each for each in verbs) or (word.islower() and word.endswith("ing"))
    return acts and not (target.kind or (target.quoted and target.phrase == target.label))


def is_command(target: Target) -> bool:
    return not target.quoted and target.label in lexicon().meanings["command"]
