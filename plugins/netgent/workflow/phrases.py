"""Turns the grammar's noun phrases into targets and texts."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.building import Part, first, is_among, meant, role
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.names import Names, is_verbal_word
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
        if word and word.lower() == "one" and labels and labels[0].lower() != "top":
            raise MisfitError
        if kind in ("menu", "section", "list") and re.search(" (in|on)$", "".join(labels)):
            raise MisfitError
        # "The logo to get home" has a purpose, and "the link to Help" a name.
        if word and self.written.lower().startswith(f"{word.lower()} to ") and kind == "image":
            raise MisfitError
        if self.written.lower() in lexicon().words["address_bar"] and kind == "field":
            raise MisfitError
        name = literals[0] if literals else role("name", parts)
        if nth is not None and re.search(r" (with|without|and|that) ", "".join(labels)):
            raise MisfitError
        if not (word or labels or name is not None):
            raise MisfitError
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
        last = described.rpartition(" ")[2]
        unfinished = (is_among(last, "small") or last == "to") and described[0].isupper()
        framed = f"the {self.written}" in self.sentence.text
        unfinished = unfinished and (kind in ("page", "item") or not framed)
        unfinished = unfinished or (last == "on" and kind == "item" and described[0].isupper())
        if unfinished and kind not in ("button", "link") and name is None and nth is None:
            return Target(self.written, self.written)
        if word and not described and name is None and is_among(word, "pictures"):
            described = word.lower()
        described = self._without_looks(described, kind) if name is None else described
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

    def _without_looks(self, described: str, kind: str) -> str:
        """Colours and sizes cannot be checked, and are no part of a name."""
        words = described.split()
        # "The red shirt" is told by its colour.
        if (
            kind in ("", "item", "option")
            and words
            and is_among(words[0], "hues")
            and (
                (
                    words[1:] not in (["X"], ["x"])
                    and self.sentence.cased
                    and not described[0].isupper()
                )
                or kind == "option"
            )
        ):
            return described
        loosely = kind in ("button", "icon") or not self.sentence.cased or described.endswith(" X")
        while words and (
            words[0] in lexicon().words["looks"]
            or (loosely and words[1:] and is_among(words[0], "colours"))
        ):
            if is_among(words[0], "looks") and not is_among(words[0], "colours"):
                # "The main menu" may well be called so.
                return " ".join(words[1:] if words[1:] and words[1][0].isupper() else words)
            words = words[1:]
        if described and not words and kind not in ("dialog", "message", "field", "player"):
            raise UnreadableError
        return " ".join(words)

    def numbered(self, parts: list[Any]) -> Target:
        if not re.fullmatch(r"#?[1-9]\d*|\{\{.*", parts[-1]):
            raise MisfitError
        thing = self.thing([*parts[:-1], Part("nth", 1)])
        if self.is_name(self.written) and parts[-1].startswith("#"):
            raise MisfitError
        return fill(replace(thing, number=parts[-1].lstrip("#")), {})

    def target(self, parts: list[Target]) -> Target:
        return parts[0]

    def excepting(self, parts: list[Any]) -> Target:
        # "404 Not Found" rules nothing out.
        if re.search(r"\w Not [A-Z]", self.written) and not re.search(
            r"(?i)\b(is|but|are) not", self.written
        ):
            raise MisfitError
        thing: Target = parts[0]
        return replace(thing, unlike=parts[1].value)

    def excluded(self, parts: list[Target]) -> Part:
        """Only a name or a badge can be ruled out."""
        other = parts[0]
        named = other.quoted or self.is_name(other.label) or other.kind in ("button", "link")
        if other.scope or not (named and other.label) or other.nth or other.starts or other.ends:
            raise MisfitError
        return Part("excluded", (other.label if other.quoted or other.kind else other.phrase,))

    def marked(self, parts: list[Any]) -> Part:
        return Part("excluded", (parts[0].meaning,))

    def among(self, parts: list[Any]) -> Target:
        count, nth = first(Amount, parts), role("nth", parts)
        assert count
        drawn = re.search(r"(?i)\b(random|randomly|any|one of)\b", self.written)
        if nth or count.times != "1" or not drawn:
            raise MisfitError
        thing = self.plain_target(parts)
        return replace(thing, nth=0, among=int(count.value), noun=thing.noun.removesuffix("s"))

    def side(self, parts: list[Token]) -> Part:
        return Part("place", parts[0].meaning)

    def plain_target(self, parts: list[Any]) -> Target:
        thing, *scopes = (part for part in parts if isinstance(part, Target))
        if re.match(r"(?i)(its|their) ", self.written) and not scopes:
            return replace(thing, scope=IT, place=role("place", parts, ""))
        owned = re.match(r"(My|Your|Our) [^\"']*$", self.written) and self.is_name(self.written)
        if owned and self.sentence.cased and not (scopes or thing.kind):
            return replace(thing, phrase=self.written, label=self.written)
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
        # Two places in a row, of which no word says what they are, may be anything.
        if scope.scope and not (scope.kind or scope.quoted or thing.kind or thing.quoted):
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
        if everywhere and self.written.endswith(f"{thing.label} {joint} {scope.phrase}"):
            # With no article, "View on site" is a name.
            return replace(thing, phrase=self.written)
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
        listing = is_among(thing.phrase, "collections") or (
            thing.kind == "list" and "'s" in thing.label
        )
        if joint == "of" and listing and scope.phrase.endswith("s"):
            return replace(scope, every=True)
        plain = thing.nth is None and not thing.label and scope.nth is None
        by_name = thing.kind in ("button", "link") and self.is_name(scope.phrase) and joint == "of"
        if plain and (by_name or thing.kind in _NAMED_BY_PURPOSE) and joint in ("of", "for"):
            name = scope.label if scope.quoted else re.sub("(?i)^the ", "", scope.phrase)
            outer = scope.scope if scope.quoted else None
            return replace(thing, label=name, quoted=scope.quoted, phrase=name, scope=outer)
        return None

    def every_target(self, parts: list[Any]) -> Target:
        if parts[0].nth is not None:
            raise UnreadableError
        return replace(self.plain_target(parts), every=True)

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
        return replace(self.plain_target(parts), nth=0)

    def selected(self, parts: list[Any]) -> Target:
        selector = parts[-1][1:-1] if parts[-1].type == "SELECTOR" else f"css: {parts[-1]}"
        thing = first(Target, parts) or Target("element")
        # A parameter can be escaped for CSS, but XPath has no way to.
        if thing.nth is not None or (selector.startswith("xpath") and "{{" in selector):
            raise UnreadableError
        return replace(thing, selector=selector)

    def it(self, _: list[Any]) -> Target:
        return IT

    def option(self, parts: list[Target]) -> Target:
        return parts[0]

    def targets(self, parts: list[Target]) -> Part:
        """A kind or scope that only the last one has is shared: "the A and B boxes"."""
        if len(parts) > 1 and parts[0].every and self.written.lower().startswith("both"):
            parts = [replace(p, every=p.phrase.endswith("s") and not p.label) for p in parts]
        if any(is_verbal(p) and f"the {p.phrase}" not in self.written for p in parts[1:]):
            raise MisfitError
        last = parts[-1]
        if len(parts) > 1 and re.search(rf"(?i) but (the )?{re.escape(last.phrase)}", self.written):
            raise MisfitError
        # "The Schedule & Replays page" is one page.
        one_place = last.kind in ("page", "tab", "section") and last.label and not last.quoted
        close = re.search(rf"(?i)(and|&) {re.escape(last.phrase)}(?<!s)$", self.written)
        if one_place and close and parts[1:] and not (parts[-2].kind or parts[-2].quoted):
            raise MisfitError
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
        # After a parameter, more words are rather about how to type it.
        if re.match(r"\{\{\S+ [^{]", self.written):
            raise MisfitError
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
    acts = is_verbal_word(word) or (word.islower() and word.endswith("ing"))
    return acts and not (target.kind or (target.quoted and target.phrase == target.label))


def is_command(target: Target) -> bool:
    return not target.quoted and target.label in lexicon().meanings["command"]


def without_owner(target: Target) -> Target:
    """ "Its close button", where it does not matter whose."""
    return replace(target, scope=None) if target.scope == IT else target
