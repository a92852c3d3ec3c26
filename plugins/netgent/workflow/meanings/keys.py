"""Turns sentences about the keyboard into steps."""

import re
from typing import Any

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, first
from netgent.workflow.meanings.entries import Entries
from netgent.workflow.parser import MisfitError
from netgent.workflow.tokens import Token


class Keys(Entries):
    def chord(self, parts: list[Token]) -> Part:
        return self._keys(list(parts))

    def quoted_chord(self, parts: list[Token]) -> Part:
        *held, key = re.split(r" ?\+ ?(?=.)", parts[0][1:-1])
        # In quotes, these are more often the name of a button.
        if not held and key.lower() in (*lexicon().meanings["named_key"], "up", "down", "x"):
            raise MisfitError
        return self._keys([*held, key])

    def _keys(self, names: list[str]) -> Part:
        tables = lexicon().meanings
        known = tables["modifier"] | tables["key"] | tables["named_key"]
        spelt = (name.lower().replace("-", " ") for name in names)
        keys = [known.get(name, name if len(name) == 1 else name.upper()) for name in spelt]
        if not all(k in known.values() or re.fullmatch(r"[a-z\d/?]|F\d\d?", k) for k in keys):
            raise MisfitError
        return Part("keys", "+".join(keys))

    def press(self, parts: list[Any]) -> Steps:
        keys = parts[0].value
        # "Press the X" is more often a button.
        if re.search(r"(?i)\bthe \w$", self.written):
            raise MisfitError
        if self.written.lower().startswith("typ") and parts[1:] and "+" not in keys:
            raise MisfitError
        if "button" in self.written.lower() and (len(keys) == 1 or "arrow" in keys.lower()):
            raise MisfitError
        return [s.Press(keys, first(Target, parts))]

    def bare_chord(self, parts: list[Part]) -> Steps:
        again = re.search(rf"{re.escape(self.written)} (twice|every|\w+ times)", self.sentence.text)
        named = (
            again and parts[0].value in ("Tab", "Enter", "Escape")
        ) or self.written.lower().endswith((" key", " arrow"))
        named = named or (self.written == self.sentence.text and parts[0].value == "Escape")
        if "+" not in self.written and not named:
            raise MisfitError
        return [s.Press(parts[0].value)]

    def held(self, parts: list[Any]) -> Steps:
        key = parts[1].value if isinstance(parts[1], Part) else parts[1].meaning
        return [s.Press(f"{parts[0].meaning}+{key}")]

    def by_key(self, parts: list[Part]) -> Steps:
        if parts[1].value in ("a", "x") or self.written.lower().endswith("button"):
            raise MisfitError
        return [s.Press(parts[1].value)]

    def press_named(self, parts: list[Token]) -> Steps:
        return [s.Press(self._keys([parts[0].strip("\"'`")]).value)]
