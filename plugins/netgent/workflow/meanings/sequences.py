"""Puts a sentence's actions in their order."""

import re
from itertools import dropwhile
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Moment, Shown, Tagged, Target
from netgent.workflow.meanings.acts import Acts
from netgent.workflow.meanings.building import Part, Steps, first, is_among, role
from netgent.workflow.meanings.targets import IT, is_verbal
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import find_all, rewrite


def _each_in_turn(steps: Steps) -> Steps:
    """In "Open each of the first three and go back", going back is for each."""
    counted = [step for step in steps if isinstance(step, s.Click) and step.target.nth]
    several = [step for step in counted if step.target.phrase == counted[0].target.phrase]
    if len(several) < 2 or steps[: len(several)] != several:
        return steps
    return [step for click in several for step in (click, *steps[len(several) :])]


def _one_press_or_two(name: str, *halves: s.Step) -> Steps:
    """ "Click Rebase and merge" is one press if a control has that name."""
    whole = Target(name, name, "button", quoted=True)
    return [s.If(Shown(whole), (s.Click(whole),), halves)]


class Sequences(Acts):
    def sentence_of(self, parts: list[Any]) -> Any:
        return next(part for part in parts if not isinstance(part, Part))

    def path(self, parts: list[Target]) -> Steps:
        if any(is_verbal(part) or part == IT for part in parts):
            raise MisfitError
        return [self.with_names(s.Click(part)) for part in parts]

    def run(self, parts: list[Any]) -> Steps:
        if (alone := self._as_one_name(parts)) is not None:
            return alone
        steps: Steps = []
        for part in parts:
            steps += self._like(steps[-1:], part.value) if isinstance(part, Part) else part
        # Nothing is done after the end, so such a "stop" or "exit" is something else.
        ended = dropwhile(lambda step: not isinstance(step, s.Stop), steps)
        if not all(isinstance(step, s.Stop | s.Avoid) for step in ended):
            raise UnreadableError
        match steps[-2:]:
            case [s.Travel("close_tab"), s.Travel("back")]:
                # This may be back to the first tab, or back in its history.
                raise UnreadableError
            case [s.If(), s.Stop(failure)] if failure:
                # The condition may cover both.
                raise UnreadableError
            case [_, s.If()] if re.search(r"(?i), (but )?only (if|when) ", self.written):
                raise UnreadableError
            case [_, s.Repeat()] if re.match(r"(?i)\w+ and \w+ (the|my|your|it) ", self.written):
                raise UnreadableError
            case [s.Media(), s.Repeat((s.Media(), *_))] | [_, s.Repeat((s.Wait(),))]:
                # What is repeated may be both.
                raise UnreadableError
        return (
            _each_in_turn(steps)
            if re.search(r"(?i)\b(each|one by one|in turn)\b", self.written)
            else steps
        )

    def _as_one_name(self, parts: list[Any]) -> Steps | None:
        match parts:
            case [[s.Click(one, "click") as first_], [s.Click(other, "click") as second]]:
                name = f"{one.phrase} and {other.phrase}"
                bare = re.fullmatch(r"\w+ and \w+", self.written)
                if bare or (self.is_name(name) and self.written.endswith(name) and not one.kind):
                    return _one_press_or_two(self.written if bare else name, first_, second)
        return None

    def pair(self, parts: list[Any]) -> Steps:
        name = f"{parts[0].value} and {parts[1]}"
        if not (self.is_name(name) and is_among(parts[1], "second_halves")):
            raise MisfitError
        clicks = (s.Click(Target(half, half)) for half in name.split(" and "))
        return _one_press_or_two(name, *clicks)

    def gapped(self, parts: list[Any]) -> Part:
        if isinstance(target := parts[0], Target):
            # "Terms and Conditions" is one name.
            apart = not re.match(r"(?i)(and|&) (?!then|finally)", self.written)
            named = self.is_name(target.label or target.phrase) and self.sentence.cased and apart
            named = named or self.begins_with("arrow")
            named = named or (self.written.startswith("Then ") and " " not in target.phrase)
            described = re.search(r"(?i)\bthe ", self.written) and target.kind
            if is_verbal(target) or not (
                target.quoted or named or described or target.label[:1].isdecimal()
            ):
                raise MisfitError
        return Part("gapped", parts[0])

    def _like(self, before: Steps, object_: Target | Part) -> Steps:
        """ "Click Settings, then Quality" leaves out its second verb."""
        last = [step for step in find_all(Tagged, before) if isinstance(step, s.Step)][-1:]
        if (
            isinstance(object_, Part)
            and last
            and isinstance(last[0], s.Press | s.Type | s.Navigate)
        ):
            return [s.Press(object_.value)]
        if not (
            isinstance(object_, Target)
            and last
            and isinstance(last[0], s.Click | s.Choose | s.Type)
        ):
            raise MisfitError
        if isinstance(last[0], s.Type) and not re.search("->|→", self.written):
            raise MisfitError
        return [self.with_names(s.Click(object_))]

    def after(self, parts: list[Any]) -> Steps:
        cue, steps = parts
        # "After the call" is not "once the call is shown".
        if isinstance(cue, Shown) and re.search(
            rf"(?i)\bafter (the |an? )?{re.escape(cue.target.phrase)}(,|$)", self.written
        ):
            raise UnreadableError
        if not self.begins_with("once") and steps and (subject := s.target_of(steps[0])):
            cue = rewrite(Target, lambda target: subject if target == IT else target, cue)
        return steps if cue == Moment("start") else [s.Expect(cue, patient=True), *steps]

    def after_swapped(self, parts: list[Any]) -> Steps:
        return self.after(parts[::-1])

    def after_time(self, parts: list[Any]) -> Steps:
        steps = first(list, parts)
        if not steps and self.begins_with("let"):
            raise MisfitError
        return [s.Wait(role("seconds", parts)), *(steps or [])]

    def doing(self, parts: list[Steps]) -> Steps:
        if not self.written.split()[0].lower().endswith("ing"):
            raise MisfitError
        return parts[0]

    def before(self, parts: list[Steps]) -> Steps:
        return self.run(parts)

    def downloading(self, parts: list[Steps]) -> Steps:
        *steps, last = parts[0]
        if not isinstance(last, s.Click):
            raise MisfitError
        return [*steps, replace(last, how="download")]

    def swapped(self, parts: list[Steps]) -> Steps:
        return self.run(parts[::-1])
