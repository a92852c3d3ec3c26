"""A dataset's rows as files for other tools."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from netgent.datasets.parts import Part, Parts, flat, matrix
from netgent.features.columns import FILE_TAGS, SEQUENCES


def export_tables(parts: Parts, kind: str, out: Path) -> None:
    """Writes the inputs and labels. Addresses that are among the inputs become numbers."""
    inputs = pl.concat(part.inputs for part in parts)
    pseudonyms = [
        pl.col(name).replace_strict(
            {address: str(n) for n, address in enumerate(inputs[name].unique(maintain_order=True))}
        )
        for name in inputs.columns
        if name.endswith(("_ip", "_mac"))
    ]
    for split, part in parts._asdict().items():
        TABLE_WRITERS[kind](part._replace(inputs=part.inputs.with_columns(pseudonyms)), out / split)


def _parquet(part: Part, stem: Path) -> None:
    part.inputs.with_columns(part.labels).write_parquet(f"{stem}.parquet", metadata=FILE_TAGS)


def _csv(part: Part, stem: Path) -> None:
    # A spreadsheet would run a cell that starts like a formula.
    defused = pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")
    flat(part.inputs).with_columns(part.labels).with_columns(defused).write_csv(f"{stem}.csv")


def _numpy(part: Part, stem: Path) -> None:
    arrays = {
        "x": matrix(part.inputs),
        "y": part.labels.to_numpy().astype(str),
        "columns": np.array(flat(part.inputs).columns),
    }
    if set(SEQUENCES) <= set(part.inputs.columns):
        order = ("ppi_gaps_ms", "ppi_directions", "ppi_sizes")
        arrays["ppi"] = np.stack([part.inputs[name].to_numpy() for name in order], axis=1)
    np.savez_compressed(f"{stem}.npz", allow_pickle=False, **arrays)


TABLE_WRITERS: dict[str, Callable[[Part, Path], None]] = {
    "parquet": _parquet,
    "csv": _csv,
    "numpy": _numpy,
}
