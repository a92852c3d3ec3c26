"""From one capture file to its flows and windows."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from netgent.errors import InputError, NetgentError
from netgent.features import handshakes
from netgent.features.options import Options
from netgent.features.wireshark import WORKERS, Column, Query, Wireshark
from netgent.network.scratch import scratch_folder

if TYPE_CHECKING:
    from netgent.features.measuring import Extraction

_LARGE_BYTES = 50_000_000


@contextmanager
def extraction(path: Path, options: Options) -> Iterator["Extraction"]:
    with ExitStack() as stack:
        try:
            extracted = _extract(stack, path, options)
        except OSError as error:
            raise NetgentError(
                f"Cannot sort {path} in {tempfile.gettempdir()}: {error.strerror}. Point TMPDIR at "
                "a disk with room."
            ) from error
        yield extracted


def _extract(stack: ExitStack, path: Path, options: Options) -> "Extraction":
    if (options.handshakes or options.fields) and path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file, and must be read twice. Save it first.")
    folder = stack.enter_context(scratch_folder())
    scratch = stack.enter_context((folder / "spill").open("w+b"))
    for_hellos = stack.enter_context(closing(Wireshark(handshakes.QUERY, folder)))
    fields = Query(tuple(Column((name,)) for name in options.fields))
    for_fields = stack.enter_context(closing(Wireshark(fields, folder)))
    stack.callback((pool := ThreadPoolExecutor(WORKERS)).shutdown, cancel_futures=True)
    if options.handshakes and path.is_file():
        for _ in range(WORKERS if path.stat().st_size > _LARGE_BYTES else 1):
            for_hellos.start_ahead()
    # Only now, so that tshark starts while NumPy is imported.
    from netgent.features.measuring import Workbench, measure
    from netgent.pcap.reader import CaptureFile

    bench = Workbench(folder, scratch, pool, for_hellos, for_fields)
    return measure(CaptureFile(path), options, bench)
