"""Reads the same field of many packets at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def layout(size: int, /, **fields: tuple[str, int]) -> np.dtype[Any]:
    """A header of `size` bytes, with each field's type and offset."""
    formats, offsets = zip(*fields.values(), strict=True)
    return np.dtype({"names": [*fields], "formats": formats, "offsets": offsets, "itemsize": size})


def gather(buffer: bytearray, positions: Array, kind: DTypeLike) -> Array:
    """One value at each position. Past the buffer's end the value is meaningless, but no error."""
    size = np.dtype(kind).itemsize
    last = len(buffer) - size
    # As opaque bytes NumPy copies a header whole, and not field by field.
    windows: Array = np.ndarray((last + 1,), f"V{size}", buffer, strides=(1,))
    values: Array = windows[np.minimum(positions, last)].view(kind)
    return values


def among(values: Array, choices: Iterable[int]) -> Array:
    """`np.isin` for a few choices, which is quicker and spares importing `numpy.ma`."""
    found = np.zeros(values.shape, bool)
    for choice in choices:
        found |= values == choice
    return found
