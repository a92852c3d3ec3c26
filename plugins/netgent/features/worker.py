"""A process that runs the dissector, for one capture after another."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from netgent.errors import NetgentError

TIMEOUT_S = 600


class Worker:
    def __init__(
        self, arguments: Sequence[str], variables: Mapping[str, str], folder: Path
    ) -> None:
        self._folder = folder
        self._ready: tuple[IO[bytes], Path] | None = None
        self._channel, theirs = socket.socketpair()
        with theirs, tempfile.NamedTemporaryFile(dir=folder, delete=False) as log:
            self._log = Path(log.name)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.dissector", *arguments],
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                env={**os.environ, **variables},
                process_group=0,
            )

    def prepare(self) -> tuple[IO[bytes], Path]:
        """Has a tshark start, unless one is waiting. Gives its input and its output."""
        if not self._ready:
            theirs, ours = os.pipe()
            with (
                os.fdopen(theirs, "rb"),
                tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as output,
            ):
                self._ready = os.fdopen(ours, "wb"), Path(output.name)
                with suppress(ConnectionError):  # It has died, which `dissect` will report.
                    socket.send_fds(self._channel, [b"."], [theirs, output.fileno()])
        return self._ready

    def dissect(self, capture: Path) -> Path:
        """A file of what tshark printed."""
        (pipe, output), self._ready = self.prepare(), None
        start_s, deadline = time.monotonic(), threading.Timer(TIMEOUT_S, self._kill)
        deadline.start()
        try:
            with pipe, capture.open("rb") as file, suppress(BrokenPipeError):
                # Writing piece by piece would wait for the interpreter's lock, and starve tshark.
                while os.sendfile(pipe.fileno(), file.fileno(), None, 1 << 30):
                    pass
            with suppress(ConnectionError):
                if self._channel.recv(1):
                    return output
            self._process.wait()
        finally:
            deadline.cancel()
        if time.monotonic() - start_s >= TIMEOUT_S:
            raise NetgentError(f"tshark failed: it took over {TIMEOUT_S} s")
        raise NetgentError(f"tshark failed: {self._log.read_text(errors='replace').strip()}")

    def close(self) -> None:
        with self._process, self._channel:
            self._kill()
            if self._ready:
                self._ready[0].close()

    def _kill(self) -> None:
        if self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
