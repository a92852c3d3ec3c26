"""Keeps secrets out of all that a run records, and off the sites that they do not belong to."""

import base64
import html
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar
from urllib.parse import quote, quote_plus

from netgent.executor.ending import RunEnded
from netgent.states.run import Outcome
from netgent.states.urls import origin_of
from netgent.workflow.values import rewrite

T = TypeVar("T")
MASK = "***"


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
    escaped = [quote(value, safe=""), quote(value), quote_plus(value), html.escape(value)]
    as_browsers_do = quote(value, safe="/!$&'()*+,;=:@[]|^%")
    encoded = base64.b64encode(value.encode()).decode().rstrip("=")
    squashed = " ".join(value.split())
    escaped += [re.sub("%[0-9A-F]{2}", lambda code: code[0].lower(), form) for form in escaped]
    return [value, squashed, *escaped, as_browsers_do, json.dumps(value)[1:-1], encoded]


def _whole(form: str) -> str:
    """A short PIN is not masked inside a longer number, where the mask would give it away."""
    return rf"(?<!\d){form}(?!\d)" if form.isdecimal() else re.escape(form)
