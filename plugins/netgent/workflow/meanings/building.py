"""What the builders of the grammar's rules have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from netgent.workflow.lexicon import lexicon
from netgent.workflow.steps import Step
from netgent.workflow.tokens import Sentence, Token

T = TypeVar("T")
Steps = list[Step]


@dataclass(frozen=True)
class Part:
    """A piece of a phrase, named after the rule that made it."""

    role: str
    value: Any


def is_among(text: str, set_name: str) -> bool:
    return text.lower() in lexicon().sets[set_name]


def first(kind: type[T], parts: list[Any]) -> T | None:
    return next((part for part in parts if isinstance(part, kind)), None)


def roles(name: str, parts: list[Any]) -> list[Any]:
    return [part.value for part in parts if isinstance(part, Part) and part.role == name]


def role(name: str, parts: list[Any], default: Any = None) -> Any:
    return next(iter(roles(name, parts)), default)


def meant(name: str, parts: list[Any]) -> Any:
    """What the first token of a class in the lexicon stands for, or None."""
    tokens = (p for p in parts if isinstance(p, Token) and p.type == name.upper())
    return next((token.meaning for token in tokens), None)


class Builder:
    """Has a method for each rule. A rule with none is a `Part` that holds its text."""

    def __init__(self, sentence: Sentence, params: Mapping[str, str]) -> None:
        self.sentence = sentence
        self.params = params
        self.written = ""
        """The text of the rule that is being built."""

    def begins_with(self, words: str) -> bool:
        """Whether the rule's text begins with a phrase of this entry of the lexicon."""
        return self.written.lower().startswith(lexicon().words[words])

    def __call__(self, rule: str, written: str, parts: list[Any]) -> Any:
        self.written = written
        method = getattr(self, rule, None)
        return method(parts) if method else Part(rule, written)
