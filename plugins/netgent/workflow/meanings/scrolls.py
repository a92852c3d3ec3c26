"""Turns sentences about scrolling into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, is_among, meant, role, roles
from netgent.workflow.meanings.claims import Claims
from netgent.workflow.parser import MisfitError, UnreadableError

_PANELS = ("section", "dialog", "menu", "field", "dropdown")


class Scrolls(Claims):
    def surface(self, parts: list[Any]) -> Part:
        if re.search(r"\d", self.written):
            raise MisfitError
        panel = meant("kind", parts) in _PANELS or re.search(
            r"(?i)\b(row|chat|carousel|shelf)$", self.written
        )
        if not panel:
            return Part("surface", self.written)
        *names, last = re.sub(r"(?i)^(the|this) ", "", self.written).split()
        label = " ".join(names) or ("" if meant("kind", parts) in ("dialog", "menu") else last)
        return Part(
            "panel", Target(" ".join([*names, last]), label, "" if label else meant("kind", parts))
        )

    def _direction(self, parts: list[Any]) -> Any:
        return meant("direction", parts) or "down"

    def extent(self, parts: list[Any]) -> Part:
        return Part("extent", (parts[0], meant("distance", parts)))

    def utmost(self, parts: list[Any]) -> Part:
        return Part("utmost", meant("direction", parts))

    def edge(self, parts: list[Part]) -> Part:
        return parts[0]

    def scroll(self, parts: list[Any]) -> Steps:
        if f", {self.written}" in self.sentence.text and self.written.startswith("scrolling"):
            raise MisfitError
        sideways = self._direction(parts) in ("left", "right")
        if re.search(r"(?i)\bto\b", self.written) and not sideways:
            raise MisfitError
        scroll = s.Scroll(self._direction(parts), *role("extent", parts, ()))
        return [replace(scroll, panel=role("panel", parts))]

    def scroll_share(self, parts: list[Any]) -> Steps:
        text = self.written.lower()
        ends = [s.Amount(float(way == "down")) for way in roles("utmost", parts)]
        of_page = r"scroll|swipe|\bto (the )?(very )?(top|bottom)($| of)|of (the|this) page$"
        # "The top comment" is a comment.
        if not re.search(of_page, text) or re.search(r" by |the (top|bottom) (?!of)\w", text):
            raise MisfitError
        if len({*ends, *roles("fraction", parts)}) > 1 or re.search(r"\b(left|right)\b", text):
            raise UnreadableError
        amount = role("fraction", parts) or ends[0]
        return [s.Scroll(amount=amount, unit="fraction", panel=role("panel", parts))]

    def scroll_to(self, parts: list[Any]) -> Steps:
        purpose = not parts[-1].quoted and re.search(r"(?i)\bto (?!the )(\w+) \w", self.written)
        if is_among(parts[-1].label, "abstractions") or (
            purpose and purpose[1].lower() in lexicon().words["aim"]
        ):
            raise MisfitError
        if parts[-1].label.lower() == "next" and not parts[-1].quoted and parts[-1].kind == "item":
            return [s.Scroll()]
        return [s.Scroll(target=parts[-1])]

    def scroll_endlessly(self, parts: list[Any]) -> Steps:
        if self._direction(parts) != "down":
            raise UnreadableError
        return [s.Scroll(unit="endless", panel=role("panel", parts))]

    def flick(self, parts: list[Any]) -> Steps:
        """Each of these items fills the screen."""
        stay = [s.Wait(gap)] if (gap := role("gap", parts)) else []
        return [s.Repeat((*stay, s.Scroll()), times=parts[0])]

    def browse(self, parts: list[Any]) -> Steps:
        if role("seconds", parts).most and " for " not in self.written.lower():
            raise MisfitError
        direction, seconds = self._direction(parts), role("seconds", parts)
        if "channels" in self.written.lower():
            raise UnreadableError
        if role("panel", parts) and "scroll" not in self.written.lower():
            # To read a chat is to stay with it, which may or may not mean scrolling.
            raise UnreadableError
        return [s.Scroll(direction, seconds, "seconds", panel=role("panel", parts))]
