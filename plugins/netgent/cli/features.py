"""`netgent features`: captures to tables."""

import gc
import os
from pathlib import Path

import click

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("features")
@click.argument("captures", metavar="[CAPTURE]...", nargs=-1, type=_FILE)
@click.option("--out", type=_FILE, help="The Parquet file for the flows.")
@click.option("--windows", type=_FILE, help="A Parquet file for the traffic in each window.")
@click.option(
    "--window",
    "window_s",
    type=click.FloatRange(0.001, 86400),
    default=1.0,
    metavar="SECONDS",
    help="The length of a window.  [default: 1]",
)
@click.option("--field", "fields", multiple=True, help="A Wireshark field to add as a column.")
@click.option("--no-handshakes", is_flag=True, help="Leave out what needs tshark.")
def command(
    captures: tuple[Path, ...],
    out: Path | None,
    windows: Path | None,
    window_s: float,
    fields: tuple[str, ...],
    no_handshakes: bool,
) -> None:
    """Write one row for each flow of any pcap or pcapng files.

    With no arguments, make the tables that the store's valid traces lack, and list them all.
    """
    if not (captures or out or windows or fields or no_handshakes):
        from netgent.pipeline.features import extract_features
        from netgent.settings import Settings

        for uri in extract_features(Settings.from_env()):
            click.echo(uri)
        return
    if not (captures and out):
        raise click.UsageError("Give both captures and a table: CAPTURE... --out FILE.parquet")

    # NumPy's threads would only spin on the cores that tshark needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting costs a tenth of a short run, most of it during imports, and arrays make no cycles.
    gc.disable()
    from netgent.features.files import write_features
    from netgent.features.options import Options

    options = Options(
        handshakes=not no_handshakes,
        fields=tuple(dict.fromkeys(fields)),
        window_ms=round(window_s * 1e3) if windows else None,
    )
    for path, read in zip(captures, write_features(captures, out, options, windows), strict=True):
        notes = [f"{read.flows:,} flows, {read.packets:,} packets, {read.bytes:,} bytes"]
        notes += [f"left out {count:,} packets ({why})" for why, count in read.left_out.items()]
        click.echo(f"{click.format_filename(path)}: {'; '.join(notes)}", err=True)
        if read.damage:
            click.echo(f"Warning: {read.damage}. The whole packets before that are in.", err=True)
    gc.freeze()  # Python collects once more as it exits, even so.
