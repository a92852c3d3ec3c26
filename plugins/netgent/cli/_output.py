"""Printing. A page's text could hold escape codes, so no control character is printed."""

import re
from collections.abc import Iterable, Sequence

import click

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Line breaks stay."""
    return _CONTROL.sub(" ", text)


def echo(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def echo_table(rows: Iterable[Sequence[object]], *, err: bool = False) -> None:
    cells = [[str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if cells:
        echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells), err=err)
