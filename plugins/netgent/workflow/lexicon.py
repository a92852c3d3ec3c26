"""The vocabulary in lexicon.toml, for the grammar and for matching names on a page."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Phrases = tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    words: dict[str, Phrases]
    meanings: dict[str, dict[str, str]]
    """For each class of word, what each of its phrases stands for."""
    sets: dict[str, Phrases]
    same: tuple[Phrases, ...]
    near: dict[str, Phrases]


def _phrases(text: str) -> Phrases:
    return tuple(phrase.strip() for phrase in text.split(","))


def _with_gerunds(verbs: Phrases) -> Phrases:
    """Both "stoping" and "stopping" are made, which is simpler than English's rule."""
    parted = [verb.partition(" ") for verb in verbs]
    stems = [
        (stem, gap + rest) for w, gap, rest in parted for stem in (w.removesuffix("e"), w + w[-1])
    ]
    whole = (f"{stem}ing{rest}" for stem, rest in stems)
    return (*verbs, *whole)


@cache
def lexicon() -> Lexicon:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return Lexicon(
        words={name: _phrases(text) for name, text in data["words"].items()}
        | {name: _with_gerunds(_phrases(text)) for name, text in data["verbs"].items()},
        meanings={
            name: {phrase: key for key, text in table.items() for phrase in _phrases(text)}
            for name, table in data["meanings"].items()
        },
        sets={name: _phrases(text) for name, text in data["sets"].items()},
        same=tuple(_phrases(text) for text in data["synonyms"]["same"]),
        near={name: _phrases(text) for name, text in data["synonyms"]["near"].items()},
    )
