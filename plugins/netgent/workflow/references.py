"""Resolves the sentences that speak of other sentences: "Repeat steps 1-2", "Do not click Buy"."""

from collections.abc import Sequence

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.steps import Body
from netgent.workflow.values import find_all, rewrite


def with_repeats(steps: Body, sentence: str, earlier: Sequence[Body]) -> Body:
    """`earlier` has each sentence before this one. Numbers that do not fit them leave it open."""

    def loop(again: s.Again) -> s.Step:
        meant = earlier[again.first - (again.first > 0) :]
        body = tuple(step for each in meant for step in each)
        counted = abs(again.first) <= len(earlier) and again.last in (None, len(earlier))
        if not (body and counted) or any(find_all(s.Stop, body)):
            return s.Goal(sentence)
        return replace(again.loop, steps=body)

    return rewrite(s.Again, loop, steps)


def with_prohibitions(sentences: Sequence[tuple[str, Body]]) -> list[Body]:
    """What one sentence forbids, no other may choose, and a model is told of it."""
    forbidding = [text for text, steps in sentences if any(find_all(s.Avoid, steps))]
    names = [name for _, steps in sentences for a in find_all(s.Avoid, steps) for name in a.names]

    def unlike(target: Target) -> Target:
        return replace(target, unlike=tuple(dict.fromkeys((*target.unlike, *names))))

    def heeding(step: s.Step) -> s.Step:
        if isinstance(step, s.Goal):
            return s.Goal(". ".join([step.text, *forbidding]))
        if isinstance(step, s.If):
            return replace(step, steps=heeded(step.steps), otherwise=heeded(step.otherwise))
        if isinstance(step, s.Repeat):
            return replace(step, steps=heeded(step.steps))
        chooses = isinstance(step, s.Click | s.Choose | s.Answer | s.Tick)
        return rewrite(Target, unlike, step) if chooses else step

    def heeded(steps: Body) -> Body:
        return tuple(heeding(step) for step in steps if not isinstance(step, s.Avoid))

    return [heeded(steps) if forbidding else steps for _, steps in sentences]
