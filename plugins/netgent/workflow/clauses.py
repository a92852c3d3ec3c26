"""Joins a sentence's actions into sequences, branches and loops."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.acts import Acts, in_turn
from netgent.workflow.building import Part, first, is_among, role
from netgent.workflow.cues import Cue, Moment, Not, Question, Selected, Shown, Tagged, Target
from netgent.workflow.motions import Steps
from netgent.workflow.names import is_verbal_word
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.phrases import IT, is_verbal, without_owner
from netgent.workflow.values import find_all, rewrite

_AVAILABLE = Question("if available")
_NO_MORE = Question("there are no more")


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


class Clauses(Acts):
    def sentence_of(self, parts: list[Steps]) -> Steps:
        return parts[0]

    def explanation(self, _: list[Any]) -> Part:
        if is_verbal_word(word := self.written.split()[0].lower()) or word.endswith("ing"):
            raise MisfitError
        return Part("statement", self.written)

    def avoid(self, parts: list[Part]) -> Steps:
        return [s.Avoid(parts[0].value)]

    def refrain(self, _: list[Any]) -> Steps:
        if re.search(r"\d", self.written):
            raise MisfitError
        return [s.Avoid()]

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
        return [*(parts[0] if parts[1].times else ()), *self.loop(parts[::-1])]

    def run(self, parts: list[Any]) -> Steps:
        if (alone := self._as_one_name(parts)) is not None:
            return alone
        steps: Steps = []
        for part in parts:
            steps += self._like(steps[-1:], part.value) if isinstance(part, Part) else part
        return _each_in_turn(steps) if re.search(r"(?i)\beach\b", self.written) else steps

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

    def if_available(self, _: list[Any]) -> Cue:
        return _AVAILABLE

    def test(self, parts: list[Cue]) -> s.If:
        # With no comma, only a plain order shows that the condition is over.
        after = re.match(r" (\w+)", self.sentence.text.partition(self.written)[2])
        if after and not any(is_among(after[1], each) for each in ("after_a_test", "joints")):
            raise MisfitError
        if self.written.lower().endswith(" to") and parts[0] != _AVAILABLE:
            raise MisfitError
        if re.search(r"(?i) (must|needs to|has to) be ", self.written):
            raise UnreadableError
        return s.If(parts[0], ())

    def test_not(self, parts: list[Cue]) -> s.If:
        return self.test([Not(parts[0])])

    def test_whenever(self, parts: list[Cue]) -> s.If:
        return replace(self.test(parts), whenever=True)

    def branch(self, parts: list[Any]) -> Steps:
        test, steps, *otherwise = parts
        cue = test.cue
        unnamed = isinstance(cue, Shown) and is_among(cue.target.phrase, "mere_kinds")
        if cue == _AVAILABLE or (unnamed and not cue.status):
            if not steps or not (target := s.target_of(steps[0])):
                raise UnreadableError
            asked = isinstance(steps[0], s.Type)
            target = (target.scope or target) if isinstance(steps[0], s.Answer) else target
            cue = Shown(target, "asked" if asked else "")
            test = replace(test, cue=Selected(target.selector) if target.selector else cue)
        return [replace(test, steps=tuple(steps), otherwise=tuple(self.run(otherwise)))]

    def inner_branch(self, parts: list[Any]) -> Steps:
        return self.branch([parts[0], self.run(parts[1:])])

    def guarded(self, parts: list[Any]) -> Steps:
        steps, (test, *otherwise) = parts[0], parts[1:] or [_AVAILABLE]
        test = test if isinstance(test, s.If) else s.If(test, ())
        if subject := next(filter(None, map(s.target_of, steps)), None):
            about = subject.scope if isinstance(steps[0], s.Answer) and subject.scope else subject
            test = rewrite(Target, lambda target: about if target == IT else target, test)
        return self.branch([test, steps, *otherwise])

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
        return s.Repeat((), until=Not(parts[0]))

    def gap(self, parts: list[Part]) -> Part:
        return Part("gap", parts[0].value)

    def loop(self, parts: list[Any]) -> Steps:
        loop, steps = parts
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
            if steps == [s.Media("pause")]:
                return [*steps, s.Wait(bound.seconds), s.Media("play")]
            if isinstance(steps[-1], s.Navigate) or getattr(steps[-1], "how", "") == "hover":
                return [*steps, s.Wait(bound.seconds)]
            raise UnreadableError
        if bound.until and not isinstance(steps[-1], s.Click | s.Scroll | s.Press | s.Travel):
            raise UnreadableError
        if re.search(r"(?i)\bwhile\b", self.written) and not role("keep", parts):
            raise UnreadableError
        return self.loop([bound, [*steps, *([s.Wait(gap)] if gap else [])]])

    def after(self, parts: list[Any]) -> Steps:
        cue, steps = parts
        if not self.begins_with("once") and steps and (subject := s.target_of(steps[0])):
            cue = rewrite(Target, lambda target: subject if target == IT else target, cue)
        return steps if cue == Moment("start") else [s.Expect(cue, patient=True), *steps]

    def after_swapped(self, parts: list[Any]) -> Steps:
        return self.after(parts[::-1])

    def after_time(self, parts: list[Any]) -> Steps:
        return [s.Wait(role("seconds", parts)), *(first(list, parts) or [])]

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

    def means(self, parts: list[Any]) -> Steps:
        """In "Close the dialog by clicking X", the first half is only the aim."""
        steps: Steps = parts[1]
        return steps

    def by_control(self, parts: list[Any]) -> Steps:
        control = first(Target, parts)
        answer = (
            control and control.quoted and re.match("(?i)(ack|confirm|close|dismiss)", self.written)
        )
        if not control or not (answer or control.kind in ("button", "icon", "link")):
            raise MisfitError
        return [s.Click(without_owner(control))]

    def using(self, parts: list[Any]) -> Steps:
        tool, (step, *rest) = parts[0], parts[1] or [None]
        named = getattr(step, "target", None)
        if not isinstance(step, s.Type | s.Choose | s.Slide) or (named and not named.guessed):
            raise MisfitError
        return [replace(step, target=tool), *rest]

    def placed(self, parts: list[Any]) -> Steps:
        place, (step, *rest) = parts[0], parts[1] or [None]
        if step is None or place.every:
            raise UnreadableError
        if isinstance(step, s.Navigate):
            raise MisfitError
        if isinstance(step, s.Upload) and is_among(place.phrase, "file_pickers"):
            return [step, *rest]
        if place.kind == "page" or (place.kind == "player" and isinstance(step, s.Media | s.Slide)):
            return [step, *rest]
        target = getattr(step, "target", None)
        if isinstance(step, s.Choose) and not target:
            return [replace(step, target=place), *rest]
        if isinstance(step, s.Type) and step.target.guessed and place.kind in ("field", ""):
            return [replace(step, target=place), *rest]
        if not target or target.scope:
            raise UnreadableError
        return [replace(step, target=replace(target, scope=place)), *rest]
