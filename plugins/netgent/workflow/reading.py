"""Reads sentences: each is understood whole, or left open for a model."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.asides import is_about_triggers, is_advice, is_remark, without_hints
from netgent.workflow.cues import All, Cue, Either, Moment, Question, Says, Shown, Tagged, Target
from netgent.workflow.endings import only_stops, tells_of_failure, with_failures
from netgent.workflow.meanings.building import Steps, is_among
from netgent.workflow.meanings.entries import field_for
from netgent.workflow.meanings.loops import Loops
from netgent.workflow.meanings.targets import IT, is_command
from netgent.workflow.parser import UnreadableError, parse
from netgent.workflow.spelling import respelt
from netgent.workflow.tokens import Sentence
from netgent.workflow.values import find_all, rewrite
from netgent.workflow.words import canonical

MOST_WORDS = 80
"""Parsing takes cubic time at worst, so a longer sentence is left open."""
NO_CONDITION = All(())
_CANNOT_TAKE: dict[type, tuple[str, ...]] = {
    s.Tick: ("link", "item"),
    s.Slide: ("icon",),
    s.Choose: ("field",),
}
_CLOSABLE = ("dialog", "menu", "section", "message", "field", "form", "player")


def _parse(text: str, start: str, params: Mapping[str, str]) -> Any:
    sentence = Sentence(text)
    read = parse(sentence, start, Loops(sentence, params))
    _check_whole(sentence, read)
    return read


def _check_whole(sentence: Sentence, read: object) -> None:
    """Whatever a rule passes over, it is never a parameter or a quoted text that matters."""
    kept = " ".join(find_all(str, read)).lower()
    only_said = any(
        isinstance(step, s.Stop | s.Navigate | s.Press) for step in find_all(Tagged, read)
    )
    for at in sentence.terminals:
        quoted = [token[1:-1] for token in at.get("QUOTED", {}).values() if not only_said]
        if any(
            text.lower().strip("*") not in kept for text in (*quoted, *at.get("PARAM", {}).values())
        ):
            raise UnreadableError


def subject_of(value: object) -> Target | None:
    """What "it" would mean after this cue or step."""
    for found in find_all(Target, value):
        # After "Edit the page", "it" is the page and not the button.
        if found != IT and not found.guessed and not (found.scope and is_command(found)):
            return found
    texts = tuple(each.text for each in find_all(Says, value))
    others = texts[1:] if isinstance(value, Either) else ()
    return Target(texts[0], texts[0], quoted=True, others=others) if texts else None


def _fitted(step: s.Step, subject: Target | None) -> s.Step:
    """After typing, to "confirm it" is to send the form."""
    target = s.target_of(step)
    acted_on = step.option if isinstance(step, s.Choose) else target
    if acted_on == IT and subject and subject.kind in _CANNOT_TAKE.get(type(step), ()):
        raise UnreadableError
    # After "Preview the changes", "them" is the changes.
    done_to = subject and subject.noun and is_command(subject)
    if isinstance(step, s.Click) and step.target.scope == IT and subject and done_to:
        return s.Click(replace(step.target, scope=None, noun=subject.noun))
    if target and target.scope == IT and subject and subject.kind == "field" and is_command(target):
        if target.label not in ("confirm", "accept", "apply", "save", "post", "publish"):
            raise UnreadableError
        return s.Submit() if isinstance(step, s.Answer) else s.Click(replace(target, scope=None))
    return step


def _resolve(steps: tuple[s.Step, ...], subject: Target | None) -> tuple[s.Step, ...]:
    def meant(target: Target) -> Target:
        if target != IT:
            return target
        if subject is None:
            raise UnreadableError
        return subject

    resolved: Steps = []
    for step in steps:
        # After "Pick 720p", it is not that which "close it" closes.
        closes = isinstance(step, s.Answer) and step.target.scope == IT
        if closes and subject and subject.kind not in _CLOSABLE and subject_of(resolved):
            raise UnreadableError
        if isinstance(step, s.If):
            cue = rewrite(Target, meant, step.cue)
            # After "If the banner has a button", "it" may be either.
            inner = None if isinstance(cue, All) else subject_of(cue) or subject
            bodies = (_resolve(body, inner) for body in (step.steps, step.otherwise))
            step = s.If(cue, next(bodies), next(bodies), step.whenever)
        else:
            if isinstance(step, s.Repeat):
                step = replace(step, steps=_resolve(step.steps, subject))
                subject = subject_of(step.steps) or subject
            step = rewrite(Target, meant, _fitted(step, subject))
            subject = subject_of(step) or subject
        resolved.append(step)
    return tuple(resolved)


def joined(before: s.Step | None, step: s.Step) -> tuple[s.Step, ...]:
    """Two steps in a row, as they are meant together."""
    if before is None or (isinstance(step, s.Navigate) and before == s.Press("Control+l")):
        return (step,)
    # Enter after an address is for the address bar, which going there has pressed.
    sent = isinstance(before, s.Navigate) or before == s.Submit(search=True)
    if sent and step == s.Press("Enter"):
        return (before,)
    if before == step and step in (s.Submit(), s.Media("play")):
        return (before,)
    if isinstance(before, s.Stop) and isinstance(step, s.Stop):
        return (before if before.failure else step,)
    if isinstance(before, s.Type) and isinstance(step, s.Type):
        cleared = not before.text and step.target.guessed
        return before, replace(step, target=before.target) if cleared else step
    if isinstance(before, s.Press) and step == s.Click(Target("delete", "delete")):
        return before, s.Press("Delete")
    # A tab that is opened is also gone to.
    if isinstance(before, s.Click) and before.how == "new_tab" and step == s.Click(before.target):
        return (before,)
    clicked = before.target if isinstance(before, s.Click | s.Scroll) else None
    if clicked and isinstance(step, s.Type) and step.target.guessed:
        if clicked.kind == "field":
            return before, replace(step, target=clicked)
        if canonical(clicked.label) == ("search",):
            return before, replace(step, target=field_for("search"))
    return before, step


def read_sentence(
    sentence: str, params: Mapping[str, str], subject: Target | None = None
) -> tuple[s.Step, ...]:
    """`params` has every parameter and secret; `subject` is what an opening "it" means."""
    if len(sentence.split()) > MOST_WORDS:
        return (s.Goal(sentence),)
    text, steps = without_hints(respelt(sentence)), list[s.Step]()
    if is_advice(text, of_cue=False):
        return ()
    try:
        for step in _resolve(tuple(_parse(text, "sentence", params)), subject):
            steps[-1:] = joined(steps[-1] if steps else None, step)
    except UnreadableError:
        return () if is_remark(text) else (s.Goal(sentence),)
    # "Stop (the code never came)" may not be a good end.
    if only_stops(tuple(steps)) and tells_of_failure(sentence):
        return (s.Goal(sentence),)
    return rewrite(s.If, lambda branch: with_failures(branch, sentence), tuple(steps))


def _check_telling(cue: Cue) -> None:
    """Every page has "a link" or "a heading", so the sentence meant something else."""
    thing = cue.target if isinstance(cue, Shown) and not cue.status else None
    if (
        thing
        and is_among(thing.kind, "on_every_page")
        and not (thing.label or thing.scope or thing.nth)
    ):
        raise UnreadableError


def read_cue(sentence: str, params: Mapping[str, str]) -> Cue:
    if len(sentence.split()) > MOST_WORDS:
        return Question(sentence)
    text = without_hints(respelt(sentence), of_cue=True)
    try:
        cue: Cue = _parse(text, "when", params)
        _check_telling(cue)
    except UnreadableError:
        cue = NO_CONDITION if is_about_triggers(text) else Question(sentence)
    if cue != Moment("start") and is_advice(text, of_cue=True):
        return NO_CONDITION
    return Question(sentence) if IT in find_all(Target, cue) else cue
