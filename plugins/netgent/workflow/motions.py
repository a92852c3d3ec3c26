"""Turns sentences about scrolling, sliders, players and time into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.building import Part, first, is_among, meant, role, roles
from netgent.workflow.claims import Claims
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.parser import MisfitError, UnreadableError

Steps = list[s.Step]
SEEK_BAR = Target("slider", kind="slider", guessed=True)
_UNDONE = {"play": "paused", "pause": "playing", "unmute": "muted", "mute": "unmuted"}
"""A command does nothing unless the player is so."""
_PANELS = ("section", "dialog", "menu", "field", "dropdown")


def _slide(target: Target, where: Part) -> s.Slide:
    if where.role == "from_end":
        return s.Slide(target, where.value, "seconds", from_end=True)
    unit: Any = where.role
    return s.Slide(target, where.value, unit)


class Motions(Claims):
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
        sideways = self._direction(parts) in ("left", "right")
        if re.search(r"(?i)\bto\b", self.written) and not sideways:
            raise MisfitError
        scroll = s.Scroll(self._direction(parts), *role("extent", parts, ()))
        return [replace(scroll, panel=role("panel", parts))]

    def scroll_share(self, parts: list[Any]) -> Steps:
        text = self.written.lower()
        ends = [s.Amount(float(way == "down")) for way in roles("utmost", parts)]
        if (
            not re.search(r"scroll|swipe|\bto (the )?(very )?(top|bottom)($| of)", text)
            or " by " in text
        ):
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
        if role("panel", parts) and "scroll" not in self.written.lower():
            # To read a chat is to stay with it, which may or may not mean scrolling.
            raise UnreadableError
        return [s.Scroll(direction, seconds, "seconds", panel=role("panel", parts))]

    def seek(self, parts: list[Any]) -> Steps:
        positions = roles("position", parts)
        directed = role("to", parts) or re.search(r"(?i)\b(at|on)\b", self.written)
        vague = meant("direction", parts) or not positions[0][1]
        if (vague and not directed) or re.search(r"(?i)\b(by|for)\b", self.written):
            raise MisfitError
        # With no word of a player, "Go to Start" and "Go to the bottom" are about the page.
        bare = re.fullmatch(r"(?i)\w+( \w+)? (the )?[a-z]+", self.written)
        if re.search(r"(?i)\b(top|bottom)\b", self.written) or (
            bare and not (self.begins_with("seeking") or self._names_a_bar())
        ):
            raise MisfitError
        places = {self._of_medium(where) for where, _ in positions}
        if len(places) > 1:
            raise UnreadableError
        [where] = places
        plays = re.match(r"(?i)(play|resume|continue|start)", self.written)
        # "The third video" is not a third of the video.
        counted = re.search(r"(?i)\b(third|fifth|eighth|tenth) (?!of|way)\w", self.written)
        if counted or (plays and not re.search(r"(?i) (from|at) ", self.written)):
            raise MisfitError
        return [_slide(SEEK_BAR, where), *([s.Media("play")] if plays else [])]

    def _names_a_bar(self) -> bool:
        return any(name in self.written.lower() for name in lexicon().words["seek_bar"])

    def _of_medium(self, where: Part) -> Part:
        """What a number with no unit means on a seek bar."""
        if where.role != "value":
            return where
        if 0 <= where.value.value < 1:
            return Part("fraction", where.value)
        if re.search("(?i)time|sec|_s}", where.value.times):
            return Part("seconds", where.value)
        if "slider" not in self.written.lower():
            raise UnreadableError
        return where

    def restart(self, parts: list[Any]) -> Steps:
        if not role("medium", parts) or any(at.value.value for at, _ in roles("position", parts)):
            raise MisfitError
        return [s.Slide(SEEK_BAR, s.Amount(0), "fraction"), s.Media("play")]

    def set_slider(self, parts: list[Any]) -> Part:
        return Part("steps", self._set(parts))

    def slide(self, parts: list[Part]) -> Steps:
        steps: Steps = parts[0].value
        return steps

    def _set(self, parts: list[Any]) -> Steps:
        target = first(Target, parts) or SEEK_BAR
        if way := role("utmost", parts):
            where = Part("fraction", s.Amount(float(way in ("up", "right"))))
        else:
            where = role("position", parts)[0]
        if target.selector and where.role == "fraction":
            return [_slide(target, where)]
        unnamed = is_among(target.label, "prepositions")
        if unnamed or (target.kind != "slider" and not self.begins_with("slide")):
            raise MisfitError
        if not (way or re.search(r"(?i) (to|at|on|of) ", self.written)):
            raise MisfitError
        if where.role == "value" and "volume" in target.label.lower() and where.value.times == "1":
            level = where.value.value
            where = Part("fraction", s.Amount(min(level if level <= 1 else level / 100, 1)))
        if where.role == "value" and target.kind != "slider":
            if target.scope or " to " not in self.written.lower():
                raise MisfitError
            text = where.value.times if where.value.times != "1" else f"{where.value.value:g}"
            return [s.Choose(Target(text, text, quoted=True), target)]
        if target.kind != "slider" and (where.role in ("seconds", "from_end") or target.scope):
            raise UnreadableError
        if target.kind not in ("", "slider"):
            target = replace(target, kind="slider")
        return [_slide(target, where)]

    def skip(self, parts: list[Any], sign: int = 1) -> Steps:
        amount, direction = role("seconds", parts), meant("direction", parts)
        plainly = (
            direction or sign < 0 or re.search(r"(?i)\b(skip|forward|advance|by)\b", self.written)
        )
        if amount.most or not plainly or re.search(r"(?i)\bat\b", self.written):
            raise MisfitError
        sign = -1 if direction in ("up", "left") else sign
        return [s.Slide(SEEK_BAR, replace(amount, value=sign * amount.value), "seconds", True)]

    def rewind(self, parts: list[Any]) -> Steps:
        return self.skip(parts, -1)

    def media(self, parts: list[Any]) -> Steps:
        if re.match(r"(?i)(the|an?|it|this|that) ", self.written):
            raise MisfitError
        command = meant("media", parts) or meant("transport", parts) or meant("screen", parts)
        if (was := role("was", parts)) and was != _UNDONE.get(command):
            raise MisfitError
        return [s.Media(command)]

    def was(self, parts: list[Any]) -> Part:
        return Part("was", meant("status", parts))

    def windowed(self, _: list[Any]) -> Steps:
        return [s.Media("windowed")]

    def play_item(self, parts: list[Any]) -> Steps:
        target, seconds = self.one_of(parts[0]), role("seconds", parts)
        numbered = is_among(target.label.partition(" ")[0], "played")
        named = self.is_name(target.label) and not self.written.lower().startswith("start ")
        if not (target.kind == "item" or target.quoted or named or numbered):
            raise MisfitError
        if target.every or (target.noun.endswith("s") and " some " in self.written.lower()):
            raise UnreadableError
        return [s.Click(target), s.Media("play"), *([s.Watch(seconds)] if seconds else [])]

    def one_of(self, target: Target) -> Target:
        """ "A video" is any one."""
        any_one = re.search(rf"(?i)\b(an?|some) {re.escape(target.phrase)}", self.written)
        unnamed = not (target.quoted or target.label.lower() == "new")
        if any_one and unnamed and target.nth is None and target.kind in ("item", "link", "image"):
            return replace(target, nth=0)
        return target

    def watch(self, parts: list[Any]) -> Steps:
        if re.search(r"(?i)\b(an?|another) (?!few|full|total)\w+ for\b", self.written):
            raise MisfitError
        return [s.Watch(role("seconds", parts))]

    def wait(self, parts: list[Any]) -> Steps:
        wait = s.Wait(role("seconds", parts))
        resumed = rf"(?i){re.escape(self.written)}\W+(and |then )*(resume|unpause|play)"
        paused = self.written.lower().startswith("pause") and re.search(resumed, self.sentence.text)
        return [s.Media("pause"), wait] if paused else [wait]
