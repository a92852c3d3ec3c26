"""Tables of parameters, as a spreadsheet saves them."""

import csv
import difflib
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from netgent.errors import InputError
from netgent.settings import secret_variable
from netgent.workflow.file import Setting
from netgent.workflow.text_file import MB, read_text

ACCOUNT = "account"
MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 16 * MB, 2_000_000, 1000
_DELIMITERS = (",", ";", "\t")
_ROWS_ABOVE_HEADER = 10

Row = dict[str, str]


def load_inputs(path: Path, workflow: Setting) -> tuple[Row, ...]:
    """Each row's cells by column. Columns that are parameters are spelt as the workflow does."""
    text = _read(path) + "\n"
    names = {_plain(name): name for name in (ACCOUNT, *workflow.params, *workflow.secrets)}
    for line, written in enumerate(text.split("\n", _ROWS_ABOVE_HEADER)[:-1], 1):
        delimiter = max(_DELIMITERS, key=written.count)
        if any(_plain(cell) in names for cell in written.split(delimiter)):
            (_, header), *lines = (row for row in _lines(path, text, delimiter) if row[0] >= line)
            columns = [names.get(_plain(cell), cell) for cell in header]
            _check_columns(f"{path}:{line}", columns, workflow)
            if not lines:
                raise InputError(f"{path}:{line}: has no rows under its header. Add some.")
            needed = [name for name in columns if name in (*workflow.params, ACCOUNT)]
            return tuple(_row(f"{path}:{n}", columns, cells, needed) for n, cells in lines)
    raise InputError(
        f'{path}:1: no column is named after a parameter of "{workflow.name}". '
        f"Name one of these in the first row: {', '.join((*workflow.params, ACCOUNT))}."
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _read(path: Path) -> str:
    text = re.sub(r"\r\n?", "\n", read_text(path, MOST_BYTES, '"CSV UTF-8"'))
    if text.count("\n") > MOST_ROWS:
        raise InputError(f"{path}: has over {MOST_ROWS:,} rows. Keep fewer.")
    return text


def _lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise InputError(
            f"{path}:{reader.line_num}: is not CSV: {error}. Look for an unclosed quote."
        ) from None


def _check_columns(where: str, columns: list[str], workflow: Setting) -> None:
    if len(named := list(filter(None, columns))) > MOST_COLUMNS:
        raise InputError(f"{where}: has over {MOST_COLUMNS:,} columns. Keep fewer.")
    absent = [name for name in workflow.params if name not in named]
    for column in named:
        if named.count(column) > 1:
            raise InputError(f'{where}: there are two columns "{column}". Keep one.')
        if column in (*workflow.params, ACCOUNT):
            continue
        if secret := _resembled(column, workflow.secrets):
            variable = f"{secret_variable(workflow.app)}_<NAME>_{secret.upper()}"
            raise InputError(
                f'{where}: "{column}" looks like a secret, and columns are stored with each trace. '
                f"Replace it with a column `{ACCOUNT}` of names, and set {variable} for each."
            )
        if meant := _resembled(column, absent):
            raise InputError(
                f'{where}: the column "{column}" would only be a label. If it is meant for the '
                f'parameter "{meant}", spell it so. If not, give it a more different name.'
            )


def _resembled(column: str, names: Sequence[str]) -> str | None:
    words = re.split(r"[\W_]+", column.casefold())
    close = difflib.get_close_matches(column.casefold(), names, n=1, cutoff=0.75)
    return next(iter([*close, *(name for name in names if name.casefold() in words)]), None)


def _row(where: str, columns: list[str], cells: list[str], needed: list[str]) -> Row:
    named = [name for name, cell in zip(columns, cells, strict=False) if cell]
    if any(cells[len(columns) :]) or ("" in named and columns[0]):
        raise InputError(
            f"{where}: has a value outside the named columns. If a cell holds the delimiter, "
            "put it in quotes."
        )
    row = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
    for name in needed:
        if name not in row:
            raise InputError(f'{where}: "{name}" is empty. Fill it in, or delete the row.')
        if "\n" in row[name]:
            raise InputError(f'{where}: "{name}" spans lines. Look for an unclosed quote.')
        if row[name] == name:
            raise InputError(f"{where}: repeats the header. Delete the row.")
    return row
