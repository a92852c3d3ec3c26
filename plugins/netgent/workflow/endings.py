"""Tells giving up from finishing. "If the login fails, stop" is no good end."""

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import All, Cue, Either, Not, Shown
from netgent.workflow.describing import describe_cue
from netgent.workflow.values import find_all
from netgent.workflow.words import mentions


def tells_of_failure(text: str) -> bool:
    return mentions(text, "bad_news") and not mentions(text, "success")


def _is_trouble(cue: Cue) -> bool:
    match cue:
        case All(cues) | Either(cues):
            return any(map(_is_trouble, cues))
        case Not(Not(inner)):
            return _is_trouble(inner)
        case Not(Shown(target, "" | "playing")):
            return target.kind == "player"
        case Shown(_, "asked"):
            return True
        case Not():
            return False
    return any(map(tells_of_failure, find_all(str, cue)))


def only_stops(steps: s.Body) -> bool:
    """Whether the run is ended with nothing done that could have put things right."""
    idle = all(isinstance(step, s.Wait | s.Screenshot | s.Extract) for step in steps[:-1])
    return idle and steps[-1:] == (s.Stop(),)


def giving_up(cue: Cue, steps: s.Body, said: str) -> s.Body:
    """The steps that `said` puts under a cue, of which a stop at trouble is made a failure."""
    if only_stops(steps) and _is_trouble(cue) and not mentions(said, "success"):
        return (*steps[:-1], s.Stop(describe_cue(cue)))
    return steps


def failure_of(steps: s.Body) -> str | None:
    """A rule that only fails has nothing to synthesize, so it works the first time it holds."""
    return steps[0].failure if steps and isinstance(steps[0], s.Stop) else None


def with_failures(branch: s.If, said: str) -> s.If:
    return replace(
        branch,
        steps=giving_up(branch.cue, branch.steps, said),
        otherwise=giving_up(Not(branch.cue), branch.otherwise, said),
    )
