"""Loads grammar.ebnf, whose first lines explain its notation."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Item(NamedTuple):
    """A rule's or terminal's name, or a group, and how often it may come."""

    what: "str | Group"
    needed: bool = True
    repeats: bool = False


class Alternative(NamedTuple):
    items: tuple[Item, ...]
    builder: str = ""


class Group(NamedTuple):
    alternatives: tuple[Alternative, ...]
    ordered: bool = True
    score: int = 0


@cache
def grammar() -> dict[str, Group]:
    text = Path(__file__).with_name("grammar.ebnf").read_text(encoding="utf-8")
    rules = re.findall(r"^(\w+)\.?(-?\d*):(.*(?:\n +.*)*)", text, re.MULTILINE)
    return {name: _group(_signs(body))._replace(score=int(s or 0)) for name, s, body in rules}


def _signs(body: str) -> Iterator[str]:
    return iter(re.findall(r'"[^"]+"|-> \w+|\w+|\S', body))


def _group(signs: Iterator[str], *, ordered: bool = True) -> Group:
    alternatives, items, builder = [], list[Item](), ""
    for sign in signs:
        if sign in ")}":
            break
        if sign == "|":
            alternatives.append(Alternative(tuple(items), builder))
            items, builder = [], ""
        elif sign in "?*+":
            items[-1] = Item(items[-1].what, needed=sign == "+", repeats=sign != "?")
        elif sign.startswith("-> "):
            builder = sign.removeprefix("-> ")
        else:
            items.append(Item(_group(signs, ordered=sign == "(") if sign in "({" else sign))
    return Group((*alternatives, Alternative(tuple(items), builder)), ordered)
