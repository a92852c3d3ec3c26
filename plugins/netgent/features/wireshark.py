"""Asks Wireshark about the packets of captures."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from netgent.errors import InputError
from netgent.features.worker import TIMEOUT_S, Worker
from netgent.pcap.writer import RAW_IP, pcapng_header

WORKERS = 2
_FIELD_NAME = re.compile(r"\w[\w.-]*")
# The user's own Wireshark preferences would change the result.
_NO_PREFERENCES = {"WIRESHARK_CONFIG_DIR": "/nonexistent"}
# Loading the names of vendors, the RADIUS dictionaries and the like is a quarter of tshark's start.
_NO_DATA = {"WIRESHARK_DATA_DIR": "/nonexistent"}


class Column(NamedTuple):
    fields: tuple[str, ...]
    """A packet has at most one of these."""
    every: bool = False
    """All its values with commas between, and not only the first."""


class Query(NamedTuple):
    columns: tuple[Column, ...]
    options: tuple[str, ...] = ()
    brief: bool = False
    """Asks for a summary of each packet, without Wireshark's data files. That spares
    it building the whole tree, two thirds of its work, but odd and long values are altered."""

    def arguments(self) -> list[str]:
        if not self.brief:
            names = (name for column in self.columns for name in column.fields)
            return ["ek", _tshark(), *self.options, *(f"-e{name}" for name in names)]
        forms = (f'"c","%Cus:{" or ".join(c.fields)}:{int(not c.every)}:U"' for c in self.columns)
        return ["psml", _tshark(), *self.options, "-o", f"gui.column.format:{','.join(forms)}"]


class Wireshark:
    """Answers one query, about as many captures at once as there are threads that ask."""

    def __init__(self, query: Query, folder: Path) -> None:
        self.query, self._folder = query, folder
        self._idle: list[Worker] = []

    def in_detail(self) -> "Wireshark":
        return Wireshark(self.query._replace(brief=False), self._folder)

    def start_ahead(self) -> None:
        self._idle.append(worker := self._start())
        worker.prepare()

    def dissect(self, capture: Path) -> Path:
        """A file of what tshark printed."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._start()
        try:
            printed = worker.dissect(capture)
        except BaseException:
            worker.close()
            raise
        self._idle.append(worker)
        return printed

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _start(self) -> Worker:
        variables = _NO_PREFERENCES | (_NO_DATA if self.query.brief else {})
        return Worker(self.query.arguments(), variables, self._folder)


def check_fields(fields: Sequence[str]) -> None:
    """Refuses a name that Wireshark does not know, before a long read begins."""
    unknown = [field for field in fields if not _FIELD_NAME.fullmatch(field)]
    if fields and not unknown:
        done = subprocess.run(
            [_tshark(), "-r", "-", "-T", "fields", *(f"-e{field}" for field in fields)],
            input=pcapng_header(RAW_IP),
            capture_output=True,
            timeout=TIMEOUT_S,
        )
        said = done.stderr.decode(errors="replace").split()
        unknown = [field for field in fields if done.returncode and field in said]
    if unknown:
        raise InputError(
            f'Wireshark has no field "{unknown[0]}". `tshark -G fields` lists their names.'
        )


def _tshark() -> str:
    if (path := shutil.which("tshark")) is None:
        raise InputError("Server names need tshark: sudo apt-get install tshark")
    return path
