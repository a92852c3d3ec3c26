"""Walking, rewriting and naming the frozen values that workflows and states are made of."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct

T = TypeVar("T")

PLACEHOLDER = re.compile(r"\{\{\s*([\w-]+)\s*\}\}")


def find_all(kind: type[T], value: object) -> Iterator[T]:
    """Every value of a type inside `value`, outermost first."""
    if isinstance(value, kind):
        yield value
    parts = msgspec.structs.astuple(value) if isinstance(value, Struct) else value
    if isinstance(parts, tuple | list):
        for part in parts:
            yield from find_all(kind, part)


def rewrite(kind: type[Any], change: Callable[[Any], Any], value: T) -> T:
    """`value`, with `change` applied to everything of a type inside it, innermost first."""
    result: Any = value
    if isinstance(value, Struct):
        parts = {
            name: rewrite(kind, change, getattr(value, name)) for name in value.__struct_fields__
        }
        result = type(value)(**parts)
    elif isinstance(value, tuple):
        result = tuple(rewrite(kind, change, part) for part in value)
    elif isinstance(value, dict):
        result = {rewrite(kind, change, k): rewrite(kind, change, v) for k, v in value.items()}
    return cast(T, change(result) if type(result) is kind else result)


def placeholders(value: object) -> list[str]:
    names = (name for text in find_all(str, value) for name in PLACEHOLDER.findall(text))
    return list(dict.fromkeys(names))


def fill(value: T, params: Mapping[str, str]) -> T:
    """Fills placeholders in one pass, so that a parameter's own braces stay text."""

    def fill_text(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: params.get(found[1], found[0]), text)

    return rewrite(str, fill_text, value)


def _content(value: object) -> object:
    """Without defaults, so that a field added in a later release changes no stored name."""
    if isinstance(value, Struct):
        names, defaults = value.__struct_fields__, _defaults(type(value))
        parts = {n: _content(v) for n in names if (v := getattr(value, n)) != defaults[n]}
        return [value.__struct_config__.tag, parts]
    if isinstance(value, tuple | list):
        return [_content(part) for part in value]
    if isinstance(value, dict):
        return {key: _content(part) for key, part in value.items()}
    return float(value) if type(value) is int else value


@cache
def _defaults(kind: type[Struct]) -> dict[str, object]:
    return {field.name: field.default for field in msgspec.structs.fields(kind)}


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(_content(value), order="sorted")).hexdigest()
