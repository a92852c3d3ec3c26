"""Turns sentences that name a control into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, is_among, meant
from netgent.workflow.meanings.names import is_verbal_word
from netgent.workflow.meanings.travels import Travels
from netgent.workflow.parser import MisfitError, UnreadableError

_MOST_UNROLLED = 30


def in_turn(counted: tuple[Target, s.Amount]) -> list[Target]:
    """The first, the second and so on."""
    target, count = counted
    if count.times != "1" or count.value > _MOST_UNROLLED:
        raise UnreadableError
    target = replace(target, noun=target.noun.removesuffix("s"))
    return [replace(target, nth=n + 1, every=False) for n in range(int(count.value))]


def _page_link(target: Target) -> Target | None:
    """ "The second page" of a list is reached by the link "2"."""
    if target.kind != "page" or target.quoted:
        return None
    if target.nth is None:
        return Target(target.label, target.label, "link") if target.label.isdecimal() else None
    if target.label or target.nth < -1 or not target.nth:
        raise UnreadableError
    number = target.number or ("last" if target.nth < 0 else str(target.nth))
    return Target(number, number, "link")


class Clicks(Travels):
    def with_names(self, step: s.Step) -> s.Step:
        if isinstance(step, s.Click):
            return replace(step, target=self._as_name(step.target))
        if isinstance(step, s.Choose):
            return replace(step, option=self._as_name(step.option))
        return step

    def _as_name(self, target: Target) -> Target:
        """With no article, the word for a kind of thing is part of a name: "Go to Movies"."""
        articles = "|".join(lexicon().words["the"])
        before = self.written.partition(target.phrase)[0].lower()
        described = re.search(rf"\b({articles}) $", before) or re.match(
            rf"(?i)({articles}) ", target.phrase
        )
        if described or target.nth is not None or target.starts or target.ends or not target.kind:
            return target
        if not target.label:
            word = target.phrase.split()[0] if target.scope else target.phrase
            return replace(target, label=word, kind="", noun="")
        titled = self.is_name(target.label) and target.phrase.startswith(target.label)
        # In "Click Quick View", the last word says nothing of what is clicked.
        whole = re.match(rf"{re.escape(target.label)} [A-Z]\w+", target.phrase)
        if titled and whole and target.kind in ("page", "item", "player") and not target.quoted:
            return replace(target, label=whole[0], kind="", noun="")
        of_verb = is_verbal_word(target.label.lower().split()[0])
        named = (
            (titled or of_verb)
            if target.kind in ("item", "player")
            else titled and of_verb and target.kind == "link"
        )
        if (named or target.phrase.endswith(" view")) and not (target.quoted or target.scope):
            return replace(target, label=target.phrase, kind="", noun="")
        return target

    def click(self, parts: list[Target]) -> Steps:
        target = parts[0]
        if target.every or (target.kind == "dialog" and self.begins_with("click")):
            raise UnreadableError
        if target.kind == "page" and target.nth == 0 and self.is_name(target.phrase):
            return [s.Click(Target(target.phrase, target.phrase))]
        named = target.quoted or self.is_shown(target.label)
        if self.written.lower().startswith("answer") and not named:
            raise MisfitError
        if (
            target.kind == "page"
            and f"the {target.phrase}".lower() in self.written.lower()
            and not (target.label or target.nth)
        ):
            raise MisfitError
        if re.fullmatch(r"(?i)press \d", self.written):
            return [s.Press(target.label)]
        # This may be the browser's.
        if re.fullmatch(r"(hit|press|use the) (back|forward)( button)?", self.written.lower()):
            raise UnreadableError
        scrolls = re.search(r"(?i)^press.*\b(bottom|top)\b", self.sentence.text)
        if target.label in ("End", "Home") and scrolls:
            return [s.Press(target.label)]
        return [s.Click(_page_link(parts[0]) or self.one_of(parts[0]))]

    def use(self, parts: list[Target]) -> Steps:
        if parts[0].kind not in ("button", "icon", "link") or not parts[0].label:
            raise MisfitError
        return self.click(parts)

    def click_text(self, parts: list[Part]) -> Steps:
        if not self.is_name(text := parts[0].value):
            raise MisfitError
        return [s.Click(Target(text, text, quoted=True))]

    def each_click(self, parts: list[Part]) -> Steps:
        # Once one is open, the list is gone.
        if parts[0].value[0].kind in ("item", "") and " back" not in self.sentence.text.lower():
            raise UnreadableError
        return [s.Click(target) for target in in_turn(parts[0].value)]

    def go(self, parts: list[Target]) -> Steps:
        target, text = parts[0], self.written.lower()
        unnamed, back = not target.label and not target.nth, re.search(r"\b(return|back)\b", text)
        # "Switch to the second tab" may mean the browser's or the page's.
        counted = target.nth or not target.label or target.label.isdecimal()
        browsers = target.kind == "tab" and (counted or back) and not text.startswith("open")
        address = (
            re.search(r"\b(url|address|window)\b|url\d*\}|\w:\w|(link|homepage) \{\{", text)
            and target.kind != "dialog"
        )
        another_site = re.search(r"\w (home ?page|web ?site|site)$", target.phrase.lower())
        if self.is_name(target.phrase):
            no_link = bool(another_site)
        else:
            no_link = target.kind == "page" and unnamed
        browsers = browsers or (target.kind == "dialog" and text.startswith("switch"))
        # To follow an account is to press its button.
        no_link = no_link or (text.startswith("follow") and is_among(text.split()[-1], "followed"))
        if browsers or address or no_link or (back and target.kind and unnamed):
            raise MisfitError
        return self.click(parts)

    def gesture(self, parts: list[Any]) -> Steps:
        if (
            parts[1].every
            or parts[1].label.lower() in lexicon().meanings["place"]
            or parts[1].label.lower() in ("mouse", "cursor", "pointer")
        ):
            raise UnreadableError
        return [s.Click(self.one_of(parts[1]), meant("gesture", parts))]

    def saving(self, parts: list[Target]) -> Steps:
        if parts[0].every or parts[0].kind in ("page", "image", "table"):
            raise UnreadableError
        return [s.Click(self.one_of(parts[0]), "download")]

    def find(self, parts: list[Target]) -> Steps:
        # To "find a bargain" is to search and judge.
        if parts[0].kind in ("", "item") and not re.search(r"""["']$| click""", self.sentence.text):
            raise UnreadableError
        return [s.Scroll(target=self.one_of(parts[0]))]
