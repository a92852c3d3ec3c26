"""Reads a file that a user wrote."""

from pathlib import Path

from netgent.errors import InputError

KB, MB = 1 << 10, 1 << 20


def read_text(path: Path, most_bytes: int, save_as: str = "UTF-8") -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > most_bytes:
        size = f"{most_bytes // MB} MB" if most_bytes >= MB else f"{most_bytes // KB} KB"
        raise InputError(f"{path}: is larger than {size}. Split it.")
    try:
        # Text pasted from a page has no-break spaces, which no editor shows.
        return data.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8 text. Save it as {save_as}.") from None
