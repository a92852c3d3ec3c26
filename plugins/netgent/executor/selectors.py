"""Adds to each look at a page the elements that the workflow names by a selector."""

import re
from collections import defaultdict
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from netgent.browser.tab import Tab
from netgent.executor.ending import RunEnded
from netgent.states.concrete import Action
from netgent.states.page import CONTROLS, Element, Page
from netgent.states.program import Program
from netgent.states.run import Outcome
from netgent.workflow.cues import Selected, Target
from netgent.workflow.values import fill, find_all
from netgent.workflow.words import plain


def _called(element: Element) -> str:
    """Links and list items are named for today's content; buttons and fields are not."""
    return re.sub(r"\d+", "", plain(element.name)) * (element.role in ("button", "field"))


def _escaped(value: str) -> str:
    return re.sub(r"^\d|\W", lambda sign: f"\\{ord(sign[0]):x} ", value)


class Selectors:
    def __init__(self, program: Program, params: Mapping[str, str]) -> None:
        written = [target.selector for target in find_all(Target, program.nfa) if target.selector]
        written += [cue.selector for cue in find_all(Selected, program.nfa)]
        escaped = {name: _escaped(value) for name, value in params.items()}
        self._queries = {fill(each, params): fill(each, escaped) for each in written}
        self._names = defaultdict[str, set[str]](set)
        for action in find_all(Action, tuple(program.variants.values())):
            selector = action.locator.target.selector if action.locator else ""
            if action.likeness and selector in self._queries:
                self._names[selector].add(_called(action.likeness.element))

    def added_to(self, page: Page, tab: Tab) -> Page:
        if not self._queries or not (text := tab.command("select", [*self._queries.values()])):
            return page
        selected = {}
        matches = msgspec.json.decode(text, type=list[Element | str | None])
        for selector, match in zip(self._queries, matches, strict=True):
            if isinstance(match, str):
                raise RunEnded(Outcome.FAILED, f"`{selector}` is no selector. Correct it. {match}")
            # A redesign can give a button's classes to another: that one is never pressed.
            known = self._names[selector]
            if match and (not known or "" in known or _called(match) in known):
                listed = page.element(match.key)
                fits = listed and listed.role in (*CONTROLS, "player")
                selected[selector] = listed if listed and fits else match
        return replace(page, selected=selected)
