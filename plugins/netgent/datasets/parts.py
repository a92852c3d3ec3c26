"""One side of a split, and its rows as a model takes them."""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from netgent.pcap.arrays import Array

LABEL = "label"


class Part(NamedTuple):
    inputs: pl.DataFrame
    labels: pl.Series
    context: pl.DataFrame
    """Row for row, what no model is shown: the run, its facts and the metadata."""

    def where(self, kept: pl.Series) -> "Part":
        return Part(self.inputs.filter(kept), self.labels.filter(kept), self.context.filter(kept))


class Parts(NamedTuple):
    train: Part
    test: Part


def flat(table: pl.DataFrame) -> pl.DataFrame:
    """Gives each place of a sequence a column of its own: `ppi_sizes_0` and so on."""
    columns = []
    for name, kind in table.schema.items():
        if isinstance(kind, pl.Array):
            columns += [pl.col(name).arr.get(i).alias(f"{name}_{i}") for i in range(kind.size)]
        else:
            columns.append(pl.col(name))
    return table.select(columns)


def matrix(table: pl.DataFrame) -> Array:
    """Numbers only. A text becomes its CRC-32, which is the same in every dataset."""
    columns = [
        [zlib.crc32((text or "").encode()) for text in column]
        if column.dtype == pl.String
        else column.to_numpy()
        for column in flat(table)
    ]
    return np.array(columns, np.float64).T
