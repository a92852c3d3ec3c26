"""The processes in which Wireshark dissects."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from netgent.errors import InputError, NetgentError
from netgent.pcap.writer import RAW_IP, pcapng_header

WORKERS = 2
_TIMEOUT_S = 600
_FIELD_NAME = re.compile(r"\w[\w.-]*")

Fields = dict[str, list[str]]
"""The values that a packet has for each field. tshark writes `_` for the `.` in a name."""


class _Line(msgspec.Struct):
    layers: Fields | None = None


class Wireshark:
    """Dissects with fixed options. A process takes a while to start, and serves one capture."""

    def __init__(self, options: Sequence[str], folder: Path) -> None:
        self._options, self._folder = options, folder
        self._waiting: list[tuple[subprocess.Popen[bytes], IO[bytes]]] = []

    def start_ahead(self) -> None:
        self._waiting.append(self._start())

    def dissect(self, capture: Path) -> Path:
        """Replaces the file's content with what `read_fields` takes."""
        try:
            process, output = self._waiting.pop()
        except IndexError:
            process, output = self._start()
        try:
            _, said = process.communicate(capture.read_bytes(), _TIMEOUT_S)
        except subprocess.TimeoutExpired:
            said = f"it took over {_TIMEOUT_S} s".encode()
        finally:
            _stop(process, output)
        if process.returncode:
            raise NetgentError(f"tshark failed: {said.decode(errors='replace').strip()}")
        return Path(output.name).replace(capture)

    def close(self) -> None:
        while self._waiting:
            _stop(*self._waiting.pop())

    def _start(self) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        _tshark()
        output = tempfile.NamedTemporaryFile(dir=self._folder, delete=False)  # noqa: SIM115
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.dissector", *self._options],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            # The user's own Wireshark preferences would change the result.
            env={**os.environ, "WIRESHARK_CONFIG_DIR": str(self._folder)},
            process_group=0,
        )
        return process, output


def _stop(process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
    with output, suppress(BrokenPipeError), process:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


def read_fields(dissected: Path, packets: int) -> list[Fields]:
    text = dissected.read_text(errors="replace")  # A name in a packet can be any bytes.
    lines = msgspec.json.Decoder(_Line).decode_lines(text)[1::2]  # Each follows an index line.
    if len(lines) != packets:
        raise NetgentError(
            f"tshark stopped after {len(lines):,} of {packets:,} packets. It must be version 3.6 "
            "or later; --no-handshakes does without it."
        )
    return [line.layers or {} for line in lines]


def check_fields(fields: Sequence[str]) -> None:
    """Refuses a name that Wireshark does not know, before a long read begins."""
    unknown = [field for field in fields if not _FIELD_NAME.fullmatch(field)]
    if fields and not unknown:
        done = subprocess.run(
            [_tshark(), "-r", "-", "-T", "fields", *(f"-e{field}" for field in fields)],
            input=pcapng_header(RAW_IP),
            capture_output=True,
            timeout=_TIMEOUT_S,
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
