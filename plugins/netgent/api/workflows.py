"""Workflows that are built in code, and the actions and detectors that they may name."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from netgent.workflow.extensions import register
from netgent.workflow.yaml_file import as_yaml

Sentences = str | Sequence[str]
Action = TypeVar("Action", bound=Callable[..., object])
Detector = TypeVar("Detector", bound=Callable[..., bool])


class State(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str | None = None
    when: Sentences
    do: Sentences = ()
    expect: Sentences = ()
    interrupt: bool = False
    end: bool = False
    fail: str | None = None
    next: Sequence[str] = ()
    max_visits: int = 1


class Workflow(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Each field is the key of that name in a workflow file."""

    name: str
    app: str | None = None
    category: str | None = None
    start: str
    params: Mapping[str, object] = {}
    secrets: Sequence[str] = ()
    origins: Sequence[str] = ()
    patience: str | float | None = None
    browser: Mapping[str, object] = {}
    participants: int | Sequence[Mapping[str, object]] = 1
    steps: Sentences = ()
    expect: Sentences = ()
    states: Sequence[State] = ()

    @property
    def yaml(self) -> str:
        return as_yaml(msgspec.to_builtins(self))

    def save(self, path: str | Path) -> Path:
        Path(path).write_text(self.yaml, encoding="utf-8")
        return Path(path)


def action(function: Action) -> Action:
    """Lets this process's workflows say `Run the action "name"`, by the function's name."""
    register("action", function.__name__, function)
    return function


def detector(function: Detector) -> Detector:
    """Lets this process's workflows say `the detector "name" holds`."""
    register("detector", function.__name__, function)
    return function
