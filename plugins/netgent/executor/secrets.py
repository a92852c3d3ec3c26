"""Keeps secrets out of all that a run records, and off the sites that they do not belong to."""

import base64
import html
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import Protocol, TypeVar

from netgent.executor.ending import RunEnded
from netgent.states.run import Outcome
from netgent.states.urls import origin_of
from netgent.workflow.values import rewrite

T = TypeVar("T")
MASK = "***"
_SHORTEST_BASE64 = 8  # Shorter forms would turn up by chance.


class Account(Protocol):
    """Stops a refused secret from being tried again, by this run or any other."""

    def attempt(self, secret: str) -> AbstractContextManager[None]:
        """Held from typing a secret until its verdict. Raises RunEnded if it was refused before."""

    def accepted(self, secret: str) -> None: ...

    def refused(self, secret: str, reason: str) -> str:
        """Records the refusal, and says how to clear it."""


class Secrets:
    def __init__(
        self, values: Mapping[str, str], origins: Collection[str], others: Iterable[str] = ()
    ) -> None:
        self.values = values
        self._origins = {origin_of(origin) for origin in origins}
        self.hidden = [*values.values(), *others]
        forms = {form for value in self.hidden for form in _forms(value) if form}
        longest_first = sorted(forms, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole, longest_first)) or "(?!)")

    def mask(self, value: T) -> T:
        return (
            rewrite(str, lambda text: self._pattern.sub(MASK, text), value)
            if self.hidden
            else value
        )

    def check_origin(self, name: str, url: str) -> None:
        if origin_of(url) not in self._origins:
            raise RunEnded(
                Outcome.FAILED,
                f'the secret "{name}" was not typed, because the field is on {origin_of(url)}. '
                "If that site may have it, add it to `origins:`.",
            )


def _forms(value: str) -> list[str]:
    """In base64 the letters depend on where in the encoded text, such as `user:password`, it is."""
    data = value.encode()
    whole = base64.b64encode(data).decode().rstrip("=")
    inner = [base64.b64encode(bytes(n) + data).decode() for n in range(3)]
    inner = [text[(4 * n + 2) // 3 : 4 * (n + len(data)) // 3] for n, text in enumerate(inner)]
    encoded = [whole, *(text for text in inner if len(text) >= _SHORTEST_BASE64)]
    url_safe = [text.replace("+", "-").replace("/", "_") for text in encoded]
    return [value, " ".join(value.split()), *encoded, *url_safe]


def _whole(form: str) -> str:
    """A short PIN is not masked inside a longer number, where the mask would give it away."""
    return rf"(?<!\d){form}(?!\d)" if form.isdecimal() else "".join(map(_spellings, form))


@cache
def _spellings(character: str) -> str:
    """Each encoder escapes its own choice of characters, and a URL in a URL is escaped twice."""
    if character.isascii() and character.isalnum():
        return character
    raw = [character, "+"] if character == " " else [character]
    in_urls = ["".join(f"%(?:25)*(?i:{byte:02x})" for byte in each.encode()) for each in raw]
    escaped = dict.fromkeys([html.escape(character), json.dumps(character)[1:-1], *raw])
    return f"(?:{'|'.join([*in_urls, *map(re.escape, sorted(escaped, key=len, reverse=True))])})"
