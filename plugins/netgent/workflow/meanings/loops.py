"""Makes loops of what a sentence repeats."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Cue, Moment, Not, Question, Shown, Target
from netgent.workflow.meanings.branches import Branches
from netgent.workflow.meanings.building import Part, Steps, first, role
from netgent.workflow.meanings.clicks import in_turn
from netgent.workflow.meanings.targets import IT
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import find_all, rewrite

_NO_MORE = Question("there are no more")


class Loops(Branches):
    def numbered_steps(self, parts: list[s.Amount]) -> Part:
        if " and " in self.written and parts[-1].value != parts[0].value + 1:
            raise UnreadableError
        return Part("earlier", {"first": int(parts[0].value), "last": int(parts[-1].value)})

    def last_steps(self, parts: list[s.Amount]) -> Part:
        if not parts and self.written.lower().endswith("s"):
            raise MisfitError
        return Part("earlier", {"first": -int(parts[0].value) if parts else -1})

    def all_steps(self, _: list[Any]) -> Part:
        return Part("earlier", {})

    def only_step(self, _: list[Any]) -> Part:
        """After several steps, "this" may be the last or all."""
        return Part("earlier", {"last": 1})

    def again(self, parts: list[Any]) -> Steps:
        if not (parts[1:] or re.search(r"(?i)repeat|again|more", self.written)):
            raise MisfitError
        loop = first(s.Repeat, parts) or s.Repeat((), times=s.Amount(1))
        if loop.until == _NO_MORE:
            raise UnreadableError
        return [s.Again(loop, **parts[0].value)]

    def and_again(self, parts: list[Any]) -> Steps:
        return self.loop(parts[::-1])

    def times(self, parts: list[s.Amount]) -> s.Repeat:
        return s.Repeat((), times=parts[0])

    def twice(self, _: list[Any]) -> s.Repeat:
        return s.Repeat((), times=s.Amount(2))

    def lasting(self, parts: list[Part]) -> s.Repeat:
        return s.Repeat((), seconds=parts[0].value)

    def until(self, parts: list[Cue]) -> s.Repeat:
        return s.Repeat((), until=parts[0])

    def to_the_last(self, _: list[Any]) -> s.Repeat:
        return s.Repeat((), until=_NO_MORE)

    def during(self, parts: list[Cue]) -> s.Repeat:
        # "While the video plays" says when, and not how often.
        if isinstance(parts[0], Shown) and parts[0].status == "playing":
            raise MisfitError
        return s.Repeat((), until=Not(parts[0]))

    def gap(self, parts: list[Part]) -> Part:
        return Part("gap", parts[0].value)

    def loop(self, parts: list[Any]) -> Steps:
        loop, steps = parts
        if Moment("start") in find_all(Moment, loop.until) or s.Media("play") in steps[-1:]:
            raise MisfitError
        if loop.seconds and steps == [s.Avoid()]:
            return [s.Wait(loop.seconds)]
        if loop.until == _NO_MORE:
            onward = [step for step in steps if isinstance(step, s.Click)]
            if len(onward) != 1 or onward[0].target.nth is not None:
                raise MisfitError
            loop = replace(loop, until=Not(Shown(onward[0].target, "enabled")))
        return [replace(loop, steps=tuple(steps))]

    def for_each(self, parts: list[Any]) -> Steps:
        if IT not in find_all(Target, parts[1]):
            raise UnreadableError
        return [
            rewrite(Target, lambda target, item=item: item if target == IT else target, step)  # type: ignore[misc]
            for item in in_turn(parts[0].value)
            for step in parts[1]
        ]

    def repeated(self, parts: list[Any]) -> Steps:
        steps: Steps = first(list, parts) or []
        bound, gap = first(s.Repeat, parts), role("gap", parts)
        if not (steps and bound) or (isinstance(steps[-1], s.Wait | s.Watch) and not bound.times):
            raise MisfitError
        if bound.seconds and isinstance(steps[-1], s.Scroll) and not gap:
            raise MisfitError
        if bound.seconds and not (gap or role("keep", parts)):
            # "Pause the video for a minute" lasts; only "keep clicking" repeats.
            if steps == [s.Media("play")]:
                return [*steps, s.Watch(bound.seconds)]
            if steps == [s.Media("pause")]:
                return [*steps, s.Wait(bound.seconds), s.Media("play")]
            undone = re.search(
                rf"(?i){re.escape(self.written)}.*\b(back|again)\b", self.sentence.text
            )
            kept = self.written.lower().startswith(("leave", "keep")) and isinstance(
                steps[-1], s.Tick
            )
            if kept or (
                undone
                and (
                    isinstance(steps[-1], s.Tick | s.Media)
                    or re.match("(?i)(un)?mute", self.written)
                )
            ):
                return [*steps, s.Wait(bound.seconds)]
            if isinstance(steps[-1], s.Navigate) or getattr(steps[-1], "how", "") == "hover":
                return [*steps, s.Wait(bound.seconds)]
            raise UnreadableError
        if bound.until and not isinstance(steps[-1], s.Click | s.Scroll | s.Press | s.Travel):
            raise UnreadableError
        if re.search(r"(?i)\bwhile\b", self.written) and not role("keep", parts):
            raise UnreadableError
        return self.loop([bound, [*steps, *([s.Wait(gap)] if gap else [])]])
