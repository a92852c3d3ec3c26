"""Temporary folders that do not outlive the next start, even if their owner is killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SUFFIX = ".held"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder. It is locked while in use, so one that is not locked is abandoned."""
    for other in Path(tempfile.gettempdir()).glob(f"netgent-*{_SUFFIX}"):
        with suppress(OSError), _locked(other):
            shutil.rmtree(other)
    folder = Path(tempfile.mkdtemp(prefix="netgent-"))
    with _locked(folder):
        # Others look only at this name, which it gets once it is safe from them.
        folder = folder.rename(folder.with_suffix(_SUFFIX))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
