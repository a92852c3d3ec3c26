"""The actions and detectors that users write themselves. A workflow holds only their names."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

from netgent.errors import InputError
from netgent.workflow.cues import Detected
from netgent.workflow.steps import Custom
from netgent.workflow.values import find_all

Kind = Literal["action", "detector"]
Extension = Callable[..., Any]
_registered: dict[tuple[Kind, str], Extension] = {}


def register(kind: Kind, name: str, function: Extension) -> None:
    _registered[kind, name] = function


def extension(kind: Kind, name: str) -> Extension:
    return _registered.get((kind, name)) or _installed(kind, name)


@cache
def _installed(kind: Kind, name: str) -> Extension:
    from importlib.metadata import entry_points  # It reads every installed package.

    group = f"netgent.{kind}s"
    if not (found := entry_points(group=group, name=name)):
        raise InputError(
            f'there is no {kind} "{name}". Install the package that has it among its entry '
            f'points under "{group}".'
        )
    try:
        function: Extension = found[name].load()
    except Exception as error:  # The user's module may raise anything as it is imported.
        raise InputError(f'the {kind} "{name}" cannot be loaded: {error!r}. Mend it.') from error
    return function


def require(value: object) -> None:
    """Raises InputError unless all that these steps and cues name can be loaded."""
    for step in find_all(Custom, value):
        extension("action", step.name)
    for cue in find_all(Detected, value):
        extension("detector", cue.name)


def detects(cue: Detected, page: object) -> bool:
    """A detector that breaks ends the run: to take it as false would be a guess."""
    try:
        return bool(extension("detector", cue.name)(page, *cue.arguments))
    except Exception as error:
        raise InputError(f'The detector "{cue.name}" raised {error!r}. Mend it.') from error
