"""Writes the tables of any capture files to Parquet."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from netgent.errors import InputError
from netgent.features.extraction import extraction
from netgent.features.options import Options, Reading
from netgent.features.wireshark import check_fields


def write_features(
    captures: Sequence[Path], out: Path, options: Options, windows_out: Path | None = None
) -> list[Reading]:
    """Each file is replaced only once its table is whole."""
    outputs = [path.resolve() for path in (out, windows_out) if path]
    for path in outputs:
        if outputs.count(path) > 1 or path in map(Path.resolve, captures):
            raise InputError(f"{path} is named twice. Give each table a file of its own.")
    check_fields(options.fields)
    readings: list[Reading] = []
    with _drafts(out) as flow_drafts, _drafts(windows_out) as window_drafts:
        for capture in captures:
            with extraction(capture, options) as extracted:
                # Not before, so that tshark is at work while Polars is imported.
                import polars as pl

                from netgent.features import tables

                name = pl.lit(os.fsencode(capture).decode(errors="replace")).alias("capture")
                first_id = sum(reading.flows for reading in readings)
                for piece in tables.flow_tables(extracted, first_id):
                    piece.with_columns(name).write_ipc(next(flow_drafts))
                if not extracted.reading.flows:
                    tables.flow_table(extracted).with_columns(name).write_ipc(next(flow_drafts))
                if windows_out:
                    tables.window_table(extracted).with_columns(name).write_ipc(next(window_drafts))
                readings.append(extracted.reading)
    return readings


@contextmanager
def _drafts(out: Path | None) -> Iterator[Iterator[Path]]:
    """Names for the pieces of a table, which are joined into `out` one at a time."""
    if out is None:
        yield iter(())
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".netgent-", dir=out.parent) as folder:
            yield (Path(folder, f"{number:09}") for number in range(10**9))
            _join(sorted(Path(folder).iterdir()), whole := Path(folder, "whole"))
            whole.replace(out)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror or error}.") from error


def _join(pieces: list[Path], out: Path) -> None:
    import polars as pl

    from netgent.features.columns import FILE_TAGS

    out.touch(0o600)
    pl.scan_ipc(pieces, glob=False).sink_parquet(out, metadata=FILE_TAGS, row_group_size=16_000)
