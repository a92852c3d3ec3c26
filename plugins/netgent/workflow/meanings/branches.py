"""Makes branches of a sentence's conditions."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Cue, Moment, Not, Question, Selected, Shown, Target
from netgent.workflow.meanings.building import Steps, is_among
from netgent.workflow.meanings.sequences import Sequences
from netgent.workflow.meanings.targets import IT
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import rewrite

_AVAILABLE = Question("if available")


class Branches(Sequences):
    def if_available(self, _: list[Any]) -> Cue:
        return _AVAILABLE

    def when_available(self, _: list[Any]) -> Cue:
        # "When asked" may never come, but what is done "when it appears" is waited for.
        if re.search(r"(?i) it (?!asks|is (asked|required|needed))", self.written):
            raise MisfitError
        return _AVAILABLE

    def test(self, parts: list[Cue]) -> s.If:
        # With no comma, only a plain order shows that the condition is over.
        after = re.match(r" (\w+)", self.sentence.text.partition(self.written)[2])
        if after and not any(is_among(after[1], each) for each in ("after_a_test", "joints")):
            raise MisfitError
        if self.written.lower().endswith(" to") and (after or parts[0] != _AVAILABLE):
            raise MisfitError
        if parts[0] == Moment("start") or re.search(
            r"(?i) (must|needs to|has to) be ", self.written
        ):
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
        if unnamed and cue.status and steps and (meant := s.target_of(steps[0])):
            test = replace(test, cue=Shown(meant, cue.status))
        elif cue == _AVAILABLE or unnamed:
            if not steps or not (target := s.target_of(steps[0])):
                raise UnreadableError
            # Whether one must sign in is not told by a link that offers to.
            if target.label == "sign in" and re.search(r"(?i)necessary|need", self.written):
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
        # "Carry on unless it is locked" does not say what to do if it is.
        if not (steps or otherwise) and " unless " in self.written.lower():
            raise UnreadableError
        if subject := next(filter(None, map(s.target_of, steps)), None):
            about = subject.scope if isinstance(steps[0], s.Answer) and subject.scope else subject
            test = rewrite(Target, lambda target: about if target == IT else target, test)
        # To "enable it if it is disabled" is to enable it.
        status = test.cue.status if isinstance(test.cue, Shown) else ""
        if status in ("enabled", "disabled") and steps and isinstance(steps[0], s.Tick):
            if otherwise or steps[0].on != (status == "disabled"):
                raise UnreadableError
            return list(steps)
        return self.branch([test, steps, *otherwise])
