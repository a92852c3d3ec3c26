"""Turns sentences about sliders, players and time into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, first, is_among, meant, role, roles
from netgent.workflow.meanings.scrolls import Scrolls
from netgent.workflow.parser import MisfitError, UnreadableError

SEEK_BAR = Target("slider", kind="slider", guessed=True)
_NO_PLACE = r"(?i)\b(by|for|another|further|more|(left|right) (handle|knob|thumb))\b"
_UNDONE = {"play": "paused", "pause": "playing", "unmute": "muted", "mute": "unmuted"}
"""A command does nothing unless the player is so."""


def _slide(target: Target, where: Part) -> s.Slide:
    if where.role == "from_end":
        return s.Slide(target, where.value, "seconds", from_end=True)
    unit: Any = where.role
    return s.Slide(target, where.value, unit)


class Playing(Scrolls):
    def seek(self, parts: list[Any]) -> Steps:
        positions = roles("position", parts)
        directed = role("to", parts) or re.search(r"(?i)\b(at|on)\b", self.written)
        # "5% to the left" is how far.
        directed = directed and not re.search(r"(?i)[%\ds] to the (left|right)$", self.written)
        onward = meant("direction", parts) or re.search(r"(?i)forward|rewind|advance", self.written)
        vague = onward or not positions[0][1]
        if (vague and not directed) or re.search(_NO_PLACE, self.written):
            raise MisfitError
        # With no word of a player, "Go to Start" and "Go to the bottom" are about the page.
        bare = re.fullmatch(r"(?i)\w+( \w+)? (the )?[a-z]+", self.written)
        if re.search(r"(?i)\b(top|bottom|sound)\b", self.written) or (
            bare and not (self.begins_with("seeking") or self._names_a_bar())
        ):
            raise MisfitError
        places = {self._of_medium(where) for where, _ in positions}
        # "Almost to the end (95%)" means the exact one.
        places = {where for where in places if not where.value.most} or places
        if len(places) > 1:
            raise UnreadableError
        [where] = places
        # "A little" is no time, and "it" may be the volume.
        if (where.role == "seconds" and where.value.most) or re.search(
            r"(?i)volume .* it to", self.sentence.text
        ):
            raise MisfitError
        plays = re.match(r"(?i)(play|resume|continue|start|watch)", self.written)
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
        if re.search("(?i)frac", where.value.times):
            return Part("fraction", where.value)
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
        if not (way or re.search(r"(?i) (to|at|on|of|->|→) | halfway$", self.written)):
            raise MisfitError
        if where.role == "value" and "volume" in target.label.lower() and where.value.times == "1":
            level = where.value.value
            where = Part("fraction", s.Amount(min(level if level <= 1 else level / 100, 1)))
        if where.role == "value" and target.kind != "slider":
            if target.scope or " to " not in self.written.lower():
                raise MisfitError
            text = where.value.times if where.value.times != "1" else f"{where.value.value:g}"
            holder = replace(target, kind="") if target.kind == "button" else target
            return [s.Choose(Target(text, text, quoted=True), holder)]
        if target.kind != "slider" and (where.role in ("seconds", "from_end") or target.scope):
            raise UnreadableError
        if target.kind == "slider" and is_among(target.label, "played"):
            target = SEEK_BAR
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
        # "My video" is the camera.
        if re.match(
            r"(?i)(the|an?|it|this|that) |(start|stop) (my|your) |\w+ (an?|any) ", self.written
        ):
            raise MisfitError
        command = meant("media", parts) or meant("transport", parts) or meant("screen", parts)
        if (
            "mute" in command
            and not role("medium", parts)
            and re.search(r"(?i)\bmic", self.sentence.text)
        ):
            return [s.Click(Target(f"{command} microphone", command, noun="microphone"))]
        # In a call, "Start video" is the camera.
        if re.search(
            r"(Start|Stop) Video|(?i:(audio|mute|mic).* (start|stop) video)", self.sentence.text
        ):
            raise UnreadableError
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
        if not (target.kind == "item" or target.quoted or target.nth or named or numbered):
            raise MisfitError
        if re.match(r"(?i)start (my|your) ", self.written):
            raise MisfitError
        if self.written.lower().startswith("start ") and not (
            target.quoted or is_among(target.noun, "played") or target.noun == "playlist"
        ):
            raise MisfitError
        if target.every or (target.noun.endswith("s") and " some " in self.written.lower()):
            raise UnreadableError
        return [s.Click(target), s.Media("play"), *([s.Watch(seconds)] if seconds else [])]

    def watch(self, parts: list[Any]) -> Steps:
        if re.search(r"(?i)\b(an?|another) (?!few|full|total)\w+ for\b", self.written):
            raise MisfitError
        return [s.Watch(role("seconds", parts))]

    def described_medium(self, parts: list[Part]) -> Part:
        if (
            is_among(parts[0].value, "vague")
            or parts[0].value.lower() in lexicon().meanings["ordinal"]
        ):
            raise MisfitError
        return parts[1]

    def gerund(self, _: list[Any]) -> Part:
        if not self.written.lower().endswith("ing"):
            raise MisfitError
        return Part("gerund", self.written)

    def abide(self, parts: list[Any]) -> Part:
        """ "Leave the camera on for a minute" changes nothing, but "keep clicking" does."""
        words = self.written.lower().split()
        doing = [word for word in words if word.endswith("ing") and not is_among(word, "passive")]
        if doing or any(is_among(word, "not_passive") for word in words):
            raise MisfitError
        return Part("seconds", role("seconds", parts))

    def wait(self, parts: list[Any]) -> Steps:
        if re.search(r"(?i) before (leaving|hanging|closing|exiting)", self.written):
            raise UnreadableError
        wait = s.Wait(role("seconds", parts))
        resumed = rf"(?i){re.escape(self.written)}\W+(and |then )*(resume|unpause|play)"
        paused = self.written.lower().startswith("pause") and re.search(resumed, self.sentence.text)
        return [s.Media("pause"), wait] if paused else [wait]
