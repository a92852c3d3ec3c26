"""Revisions as text: to read, to compare, and to keep in git."""

import difflib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from netgent.errors import InputError
from netgent.repository.revisions import FORMAT, Revision
from netgent.states.concrete import Absent, Action, Detector, Holds, Locator, Present
from netgent.workflow.describing import describe_cue, describe_step, describe_target
from netgent.workflow.steps import Goal, If, Repeat


class _Exported(Struct, frozen=True):
    format: int
    summary: tuple[str, ...]
    """For reviewers; an import ignores it."""
    revision: Revision


def _locator(locator: Locator) -> str:
    if locator.shape:
        return f"{locator.role} in the list {locator.shape}"
    if locator.name is None:
        return f"{locator.role} that fits {describe_target(locator.target)}"
    return f'{locator.role} "{locator.name}"' + f" marked {locator.hints}" * bool(locator.hints)


def _detector(detector: Detector) -> str:
    if isinstance(detector, Holds):
        return describe_cue(detector.cue)
    if isinstance(detector, Present):
        return "there is a " + " or a ".join(map(_locator, detector.locators))
    if isinstance(detector, Absent):
        return f"there is no {_locator(detector.locator)}"
    return f"the path is not {detector.path}"


def _action(action: Action, lead: str) -> Iterator[str]:
    target = f" -> {_locator(action.locator)}" if action.locator else ""
    step = action.step
    nested = isinstance(step, If | Repeat)
    said = step.text if isinstance(step, Goal) else describe_step(step)
    yield f"{lead} {said.partition(' [')[0] if nested else said}{target}"
    indent = " " * (len(lead) - len(lead.lstrip()) + 2)
    for word, actions in (("by", action.via), ("do", action.body), ("else", action.otherwise)):
        for inner in actions:
            yield from _action(inner, indent + word)


def summary(revision: Revision) -> list[str]:
    detectors = [f"when {_detector(detector)}" for detector in revision.state.detectors]
    return detectors + [line for action in revision.state.actions for line in _action(action, "do")]


def difference(old: Revision, new: Revision) -> list[str]:
    return list(difflib.unified_diff(summary(old), summary(new), old.id, new.id, lineterm=""))


def export_revisions(revisions: Iterable[Revision], folder: Path) -> int:
    """One file for each revision, which changes only when it is proven on another app version."""
    count = 0
    for count, revision in enumerate(revisions, 1):  # noqa: B007
        steady = replace(revision, proofs=dict.fromkeys(sorted(revision.proofs), revision.made_s))
        app, name = (
            re.sub(r"\W+", "-", part)[:60].strip("-") for part in (revision.app, revision.name)
        )
        path = folder / (app or "app") / f"{name}-{revision.rule_key[:8]}-{revision.id}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        document = _Exported(FORMAT, tuple(summary(revision)), steady)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    return count


def read_revisions(source: Path) -> list[Revision]:
    if not (paths := sorted(source.rglob("*.json")) if source.is_dir() else [source]):
        raise InputError(f"{source} has no .json files. Give the folder that `export` wrote.")
    return [_read(path) for path in paths]


def _read(path: Path) -> Revision:
    try:
        document = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Exported)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is no exported revision: {error}. Export it again.") from None
    if document.format > FORMAT:
        raise InputError(f"{path} is from a newer NetGent. Upgrade to read it.")
    return document.revision
