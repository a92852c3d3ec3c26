"""Reads what tshark printed."""

import msgspec
import numpy as np

from netgent.errors import NetgentError

Fields = dict[str, list[str]]
"""The values that a packet has for each field. tshark writes `_` for the `.` in a name."""

CELL_START, CELL_END = "<section>", "</section>"
_LONGEST_WHOLE_CELL = 254


class _Line(msgspec.Struct):
    layers: Fields | None = None


def read_fields(printed: bytes, packets: int) -> list[Fields]:
    text = printed.decode(errors="replace")  # A name in a packet can be any bytes.
    lines = msgspec.json.Decoder(_Line).decode_lines(text)[1::2]  # Each follows an index line.
    check_count(len(lines), packets)
    return [line.layers or {} for line in lines]


def values_of(fields: Fields, name: str) -> list[str]:
    return fields.get(name.replace(".", "_"), [])


def is_summary(printed: bytes) -> bool:
    return printed.startswith(b"<?xml")


def is_verbatim(summary: bytes) -> bool:
    """Whether no cell can have been escaped or cut short, which could not be undone."""
    cells = summary.partition(b"</structure>")[2]
    if not cells.isascii() or b"\\" in cells or b"&" in cells:
        return False
    ends = np.flatnonzero(np.frombuffer(cells, np.uint8) == ord("\n"))
    longest = np.diff(ends).max(initial=0) - len(f"{CELL_START}{CELL_END}\n")
    return bool(longest <= _LONGEST_WHOLE_CELL)


def check_count(answered: int, packets: int) -> None:
    if answered != packets:
        raise NetgentError(
            f"tshark stopped after {answered:,} of {packets:,} packets. It must be version 3.6 "
            "or later; --no-handshakes does without it."
        )
