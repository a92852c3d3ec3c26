"""Reads the original's three JSON formats into one shape."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.workflow.text_file import MB, read_text

MOST_BYTES = 8 * MB


class Call(Struct, frozen=True):
    """A check or an action of a concrete state."""

    type: str
    params: dict[str, Any] = {}

    def text(self, *names: str) -> str:
        """The first of these parameters that it has. The registry writes numbers as strings."""
        return next((str(self.params[n]) for n in names if self.params.get(n) is not None), "")


class State(Struct, frozen=True):
    name: str | None = None
    description: str | None = None
    triggers: tuple[str, ...] | str = ()
    checks: tuple[Call, ...] = ()
    actions: tuple[Call | str, ...] = ()
    end_state: str | None = None
    executed: tuple[object, ...] | None = None
    config: dict[str, Any] = {}


class Original(Struct, frozen=True):
    states: tuple[State, ...]
    specification: str = ""
    parameters: tuple[str, ...] | dict[str, Any] = ()


def read_original(path: Path) -> tuple[Original, list[str]]:
    """The file, and those of its keys that no format has."""
    text = read_text(path, MOST_BYTES)
    try:
        data = json.loads(text)
        data = {"states": data} if isinstance(data, list) else data
        original = msgspec.convert(data, Original)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: is not JSON: {error.msg}. Correct it.") from None
    except (msgspec.ValidationError, RecursionError) as error:
        raise InputError(
            f"{path}: is no file of the original NetGent: {error}. Give a *_prompts.json, a "
            "*_result.json or a workflow of its registry."
        ) from None
    if not any(state.actions or state.checks or state.triggers for state in original.states):
        raise InputError(f"{path}: has no state with checks, triggers or actions. Give another.")
    unknown = {key for state in data["states"] for key in state} - {*State.__struct_fields__}
    return original, sorted(unknown | (data.keys() - {*Original.__struct_fields__}))
