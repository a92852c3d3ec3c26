"""Turns noun phrases into targets: a thing, where it is, and which of its like."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, first, is_among, meant, role
from netgent.workflow.meanings.names import is_verbal_word
from netgent.workflow.meanings.things import Things
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.steps import Amount
from netgent.workflow.tokens import Token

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


class Targets(Things):
    def place(self, parts: list[Token]) -> Part:
        return Part("place", meant("place", parts))

    def bare_place(self, parts: list[Token]) -> Part:
        if self.sentence.text.endswith(self.written) and " " not in self.written:
            raise MisfitError
        return self.place(parts)

    def counted_from(self, parts: list[Token]) -> Part:
        return Part("from", meant("place", parts))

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
        named = named or (self.written.lower() == f"the {other.phrase}" and " " not in other.phrase)
        name = other.label or other.noun
        if not (named and name) or other.scope or other.nth or other.starts or other.ends:
            raise MisfitError
        return Part("excluded", (name if other.quoted or other.kind else other.phrase,))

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
        if re.fullmatch(r"(?i)that \w+", self.written) and thing.kind not in ("dialog", "page"):
            if self.is_shown(thing.phrase):
                raise MisfitError
            return IT
        if re.match(r"(?i)(its|their) ", self.written) and not scopes:
            return replace(thing, scope=IT, place=role("place", parts, ""))
        owned = re.match(r"(My|Your|Our) [^\"']*$", self.written) and self.is_name(self.written)
        if owned and self.sentence.cased and not thing.kind and thing.nth is None:
            name = f"{self.written.split()[0]} {thing.phrase}"
            thing = replace(thing, phrase=name, label=name)
        if (
            owned
            and self.written.startswith("My ")
            and thing.kind in ("page", "tab")
            and thing.label
        ):
            thing = replace(thing, label=f"My {thing.label}")
        if side := role("from", parts):
            if not thing.nth or thing.nth < 0 or " " in side:
                raise MisfitError
            return replace(thing, nth=thing.nth * (-1 if side in ("right", "bottom", "end") else 1))
        if scopes:
            return self._within(replace(thing, place=role("place", parts, "")), scopes[0])
        return replace(thing, place=role("place", parts, thing.place))

    def _within(self, thing: Target, scope: Target) -> Target:
        if scope.scope and scope.noun == "row" and not scope.label and scope.nth is None:
            scope = scope.scope
        if (
            scope.selector
            or (scope.scope and scope.scope.scope)
            or is_among(scope.phrase, "abstractions")
        ):
            raise MisfitError
        if thing == IT or is_among(thing.phrase, "abstractions"):
            raise MisfitError
        # Two places in a row, of which no word says what they are, may be anything.
        if scope.scope and not (scope.kind or scope.quoted or thing.kind or thing.quoted):
            raise MisfitError
        joint = self.written.partition(thing.phrase)[2].strip("\"'` ").partition(" ")[0].lower()
        if whole := self._as_one(thing, joint, scope):
            return whole
        # "For offline viewing" is a purpose, not a place.
        named = (
            scope.nth is not None
            or "{{" in scope.phrase
            or (self.is_name(scope.phrase) and self.sentence.cased)
        )
        about = joint == "for" and (thing.kind == "page" or thing.noun.endswith("results"))
        if about and not (named or scope.quoted):
            return thing
        timed = re.search(r"(?i)\{\w*(duration|time|sec|min)", scope.phrase)
        if joint in ("for", "by") and (timed or not (named or scope.quoted)):
            raise MisfitError
        if not self._is_a_place(thing, scope):
            raise MisfitError
        everywhere = scope.kind == "page" and not scope.quoted and scope.nth is None
        listed = is_among(scope.phrase, "collections") or is_among(scope.phrase, "wholes")
        name = f"{thing.phrase} {joint} {scope.phrase}"
        direct = name.lower() in self.written.lower() or re.search(
            r"(?i) (in|on) page ", self.written
        )
        if everywhere and direct and not (thing.kind and thing.label):
            # With no article, "View on site" and "Sign In Page" are names.
            if scope.label or scope.scope:
                raise MisfitError
            return Target(name, name) if thing.kind else replace(thing, phrase=self.written)
        if everywhere or (thing.nth is not None and listed):
            return thing
        return replace(thing, phrase=thing.phrase if thing.quoted else self.written, scope=scope)

    def _is_a_place(self, thing: Target, scope: Target) -> bool:
        """ "In the sidebar" and "under Sports" are; "in 480p" and "in new tabs" are not."""
        if scope.quoted or "{{" in scope.phrase or scope == IT:
            return True
        some = re.search(rf"(?i) of an? {re.escape(scope.phrase)}", self.written)
        if (
            scope.nth == 0
            or some
            or (scope.kind == "tab" and scope.label.lower().startswith("new"))
        ):
            return False
        article = re.search(
            rf"(?i)\b(the|this|that|my|your) {re.escape(scope.phrase)}", self.written
        )
        known = scope.kind or is_among(scope.phrase, "places") or scope.nth is not None
        # "Terms of use" is all one name.
        whole = not (thing.kind or thing.quoted) and thing.nth is None
        return bool(
            article
            or known
            or whole
            or scope.phrase[0].isupper()
            or is_among(scope.phrase, "fields")
        )

    def _as_one(self, thing: Target, joint: str, scope: Target) -> Target | None:
        """Where what looks like a thing in a place is one thing."""
        bare = not (scope.quoted or scope.label or scope.nth is not None)
        # With no article, "Log in button" is not a log in a button.
        pattern = rf"({re.escape(thing.label)} (?i:in|on)) {re.escape(scope.phrase)}"
        joined = re.search(pattern, self.written)
        named = bare and scope != IT and scope.kind not in ("menu", "section", "list", "table")
        if joined and named and thing.label and not (thing.kind or thing.quoted):
            label = self._without_looks(joined[1], scope.kind)
            return replace(scope, phrase=joined[0], label=label, nth=thing.nth)
        listing = is_among(thing.phrase.rpartition(" ")[2], "collections")
        if scope == IT and joint == "for":
            return thing
        if joint == "of" and listing and re.search(r"(?i) of (?!the ).*s$", self.written):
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
        # "All Posts" is what a link or a page is called.
        if re.search(
            rf"([>→]|\b[Oo]n) {re.escape(self.written)}", self.sentence.text
        ) and self.written.startswith("All "):
            raise MisfitError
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

    def by_id(self, parts: list[Token]) -> Target:
        return Target("element", selector="css: #" + parts[-1].strip("\"'"))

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
        devices = parts[0].phrase.lower() in lexicon().words["devices"]
        if parts[1:] and f"{parts[0].label} & " in self.written and not devices:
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

    def one_of(self, target: Target) -> Target:
        """ "A video" is any one."""
        any_one = re.search(rf"(?i)\b(an?|some) {re.escape(target.phrase)}", self.written)
        unnamed = not (target.quoted or target.label.lower() == "new")
        if any_one and unnamed and target.nth is None and target.kind in ("item", "link", "image"):
            return replace(target, nth=0)
        return target
