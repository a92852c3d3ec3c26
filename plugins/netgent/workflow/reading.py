"""Reads sentences: each is understood whole, or left open for a model."""

from collections.abc import Mapping
from typing import Any

from lark.exceptions import UnexpectedInput, VisitError
from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.acts import Acts
from netgent.workflow.cues import Cue, Moment, Not, Question, Says, Shown, Target
from netgent.workflow.motions import Steps
from netgent.workflow.parser import parser
from netgent.workflow.phrases import IT, Part, UnreadableError, role
from netgent.workflow.prose import without_hints
from netgent.workflow.values import find_all, rewrite

MOST_WORDS = 80
"""Earley parsing takes cubic time at worst, so a longer sentence is left open."""
_AVAILABLE = Question("if available")


class _Sentences(Acts):
    def sentence(self, parts: list[Steps]) -> Steps:
        return parts[0]

    def run(self, parts: list[Steps]) -> Steps:
        return [step for part in parts for step in part]

    def if_available(self, _: list[Any]) -> Cue:
        return _AVAILABLE

    def test(self, parts: list[Cue]) -> s.If:
        return s.If(parts[0], ())

    def test_not(self, parts: list[Cue]) -> s.If:
        return s.If(Not(parts[0]), ())

    def test_whenever(self, parts: list[Cue]) -> s.If:
        return s.If(parts[0], (), whenever=True)

    def branch(self, parts: list[Any]) -> Steps:
        test, steps, *otherwise = parts
        unnamed = isinstance(test.cue, Shown) and test.cue.target.phrase in (
            "button",
            "link",
            "field",
            "option",
        )
        if test.cue == _AVAILABLE or (unnamed and not test.cue.status):
            if not steps or not (target := s.target_of(steps[0])):
                raise UnreadableError
            asked = isinstance(steps[0], s.Type)
            target = (target.scope or target) if isinstance(steps[0], s.Answer) else target
            test = replace(test, cue=Shown(target, "asked" if asked else ""))
        return [replace(test, steps=tuple(steps), otherwise=tuple(self.run(otherwise)))]

    def inner_branch(self, parts: list[Any]) -> Steps:
        return self.branch([parts[0], self.run(parts[1:])])

    def guarded(self, parts: list[Any]) -> Steps:
        test = parts[-1] if isinstance(parts[-1], s.If) else s.If(_AVAILABLE, ())
        return self.branch([test, parts[0]])

    def times(self, parts: list[s.Amount]) -> s.Repeat:
        return s.Repeat((), times=parts[0])

    def twice(self, _: list[Any]) -> s.Repeat:
        return s.Repeat((), times=s.Amount(2))

    def lasting(self, parts: list[Part]) -> s.Repeat:
        return s.Repeat((), seconds=parts[0].value)

    def until(self, parts: list[Cue]) -> s.Repeat:
        return s.Repeat((), until=parts[0])

    def during(self, parts: list[Cue]) -> s.Repeat:
        return s.Repeat((), until=Not(parts[0]))

    def loop(self, parts: list[Any]) -> Steps:
        return [replace(parts[0], steps=tuple(parts[1]))]

    def repeated(self, parts: list[Any]) -> Steps:
        steps, bound = parts[-2:]
        if bound.seconds and len(parts) == 2:
            # "Pause the video for a minute" lasts; only "keep clicking" repeats.
            if steps == [s.Media("pause")]:
                return [*steps, s.Wait(bound.seconds), s.Media("play")]
            if isinstance(steps[-1], s.Navigate) or getattr(steps[-1], "how", "") == "hover":
                return [*steps, s.Wait(bound.seconds)]
            raise UnreadableError
        return self.loop([bound, steps])

    def after(self, parts: list[Any]) -> Steps:
        cue, steps = parts
        return steps if cue == Moment("start") else [s.Expect(cue, patient=True), *steps]

    def after_swapped(self, parts: list[Any]) -> Steps:
        return self.after(parts[::-1])

    def after_time(self, parts: list[Any]) -> Steps:
        steps: Steps = next(part for part in parts if isinstance(part, list))
        return [s.Wait(role("seconds", parts)), *steps]

    def before(self, parts: list[Steps]) -> Steps:
        return self.run(parts)

    def means(self, parts: list[Any]) -> Steps:
        """In "Close the dialog by clicking X", the first half is only the aim."""
        return [s.Click(parts[1])]

    def using(self, parts: list[Any]) -> Steps:
        tool, (step, *rest) = parts[0], parts[1] or [None]
        named = getattr(step, "target", None)
        if not isinstance(step, s.Type | s.Choose | s.Slide) or (named and not named.guessed):
            raise UnreadableError
        return [replace(step, target=tool), *rest]

    def placed(self, parts: list[Any]) -> Steps:
        place, (step, *rest) = parts[0], parts[1] or [None]
        if step is None or place.every:
            raise UnreadableError
        if place.kind == "page":
            return [step, *rest]
        target = getattr(step, "target", None)
        if isinstance(step, s.Choose) and not target:
            return [replace(step, target=place), *rest]
        if not target or target.scope:
            raise UnreadableError
        if target.guessed and place.kind in ("field", ""):
            return [replace(step, target=place), *rest]
        return [replace(step, target=replace(target, scope=place)), *rest]


def _parse(sentence: str, start: str, params: Mapping[str, str]) -> Any:
    text = without_hints(sentence)
    if len(text.split()) > MOST_WORDS:
        raise UnreadableError
    try:
        return _Sentences(text, params).transform(parser().parse(text, start=start))
    except UnexpectedInput:
        raise UnreadableError from None
    except VisitError as error:
        raise error.orig_exc from None


def subject_of(value: object) -> Target | None:
    """What "it" would mean after this cue or step."""
    for found in find_all(Target, value):
        if found != IT:
            return found
    return next((Target(x.text, x.text, quoted=True) for x in find_all(Says, value)), None)


def _resolve(steps: tuple[s.Step, ...], subject: Target | None) -> tuple[s.Step, ...]:
    def meant(target: Target) -> Target:
        if target != IT:
            return target
        if subject is None:
            raise UnreadableError
        return subject

    resolved: Steps = []
    for step in steps:
        if isinstance(step, s.If):
            cue = rewrite(Target, meant, step.cue)
            inner = subject_of(cue) or subject
            bodies = (_resolve(body, inner) for body in (step.steps, step.otherwise))
            step = s.If(cue, next(bodies), next(bodies), step.whenever)
        else:
            if isinstance(step, s.Repeat):
                step = replace(step, steps=_resolve(step.steps, subject))
                subject = subject_of(step.steps) or subject
            step = rewrite(Target, meant, step)
            subject = subject_of(step) or subject
        resolved.append(step)
    return tuple(resolved)


def read_sentence(
    sentence: str, params: Mapping[str, str], subject: Target | None = None
) -> tuple[s.Step, ...]:
    """`params` has every parameter and secret; `subject` is what an opening "it" means."""
    try:
        return _resolve(tuple(_parse(sentence, "sentence", params)), subject)
    except UnreadableError:
        return (s.Goal(sentence),)


def read_cue(sentence: str, params: Mapping[str, str]) -> Cue:
    try:
        cue: Cue = _parse(sentence, "when", params)
    except UnreadableError:
        return Question(sentence)
    return Question(sentence) if IT in find_all(Target, cue) else cue
