"""The workflow that an import is writing, and its account of what it changed or left out."""

import re
from dataclasses import dataclass, field

from netgent.workflow.prose import straighten
from netgent.workflow.values import PLACEHOLDER


@dataclass
class Draft:
    start: str = ""
    params: dict[str, str | None] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    place: str = ""
    """The state and action that are being converted."""

    def note(self, text: str) -> None:
        self.note_once(f"{self.place}: {text}" if self.place else text)

    def note_once(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def secret(self, name: str) -> str:
        name = _as_name(name) or "secret"
        name += "_secret" * (name in self.params)
        if name not in self.secrets:
            self.secrets.append(name)
        return f"{{{{{name}}}}}"

    def param(self, name: str, value: str | None) -> str:
        stem = name = _as_name(name) or "text"
        while name in (*self.secrets, "run_id") or self.params.get(name, value) != value:
            name = f"{stem}_{len(self.params) + len(name)}"
        self.params[name] = value
        return f"{{{{{name}}}}}"

    def quoted(self, text: str, name: str) -> str:
        """As a sentence can hold it: in quotes, or else as a parameter, which stays as it is."""
        unknown = set(PLACEHOLDER.findall(text)) - {*self.params, *self.secrets}
        rest = PLACEHOLDER.sub("", text)
        if unknown or re.search(r'["`\n\r\t]|\{\{', rest) or straighten(rest) != rest:
            return self.param(name, text)
        return text if PLACEHOLDER.fullmatch(text) else f'"{text}"'


def _as_name(words: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", words.lower())[:4])
