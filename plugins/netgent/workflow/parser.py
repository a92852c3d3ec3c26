"""The Earley parser for grammar.lark, with its terminals built from the lexicon."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lark import Lark

from netgent.workflow.lexicon import lexicon

_WORD_END = r"(?![^\s,;:])"
_OPENING, _CLOSING = "\"'“‘`", "\"'”’`"  # noqa: RUF001
# These may run straight into what follows: "five-minute", "Ctrl+S".
_JOINING = {"cardinal": r"(?![^\s,;:-])", "modifier": r"(?![^\s+-])"}


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=len, reverse=True)
    escaped = (re.escape(phrase).replace(r"\ ", " ") for phrase in longest_first)
    return "(?:" + "|".join(escaped).replace("'", "['’]") + ")"  # noqa: RUF001


def _terminals() -> dict[str, str]:
    vocabulary = lexicon()
    logic = _any_of(vocabulary.sets["logic"]) + _WORD_END
    rest = rf"[^\s,;{_CLOSING}]*"
    url = (
        rf"(?:https?:\/\/|\/|www\.|localhost[:\/]|\{{\{{[\w-]+\}}\}}[\/?#]|\d+\.\d+\.\d+\.\d+"
        rf"|[\w.-]+\.{_any_of(vocabulary.sets['domains'])}(?![\w.-])){rest}"
    )
    kinds = _any_of(vocabulary.meanings["kind"])
    keys = _any_of(vocabulary.meanings["key"])
    modifier = _any_of(vocabulary.meanings["modifier"])
    return {
        **{f"_{n.upper()}": f"(?i:{_any_of(p)}){_WORD_END}" for n, p in vocabulary.words.items()},
        **{
            name.upper(): f"(?i:{_any_of(phrases)}){_JOINING.get(name, _WORD_END)}"
            for name, phrases in vocabulary.meanings.items()
        },
        "WORD": rf"(?!{logic}|[{_OPENING}(])[^\s,;]*[^\s,;:](?![^\s,;:])",
        "PROPER": rf"(?!(?i:{kinds}){_WORD_END})[A-Z0-9@#][^\s,;:]*",
        "URL": url,
        "QUOTED_URL": f"[{_OPENING}]{url}[{_CLOSING}]",
        "QUOTED_KEY": rf"(?i:[{_OPENING}](?:{keys}|(?:{modifier}\+)+\w+)[{_CLOSING}])",
    }


@cache
def parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    terminals = "".join(f"{name}: /{pattern}/\n" for name, pattern in _terminals().items())
    return Lark(
        grammar + terminals,
        start=["sentence", "when"],
        parser="earley",
        lexer="dynamic",
        propagate_positions=True,
        maybe_placeholders=False,
    )
