"""Servers as child processes that never outlive whoever started them."""

import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from netgent.errors import NetgentError

LOOPBACK = "127.0.0.1"
STOP_TIMEOUT_S = 20


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def free_udp_ports(count: int) -> range:
    """Consecutive, and below those that the kernel hands out."""
    for _ in range(100):
        ports = range(first := random.randrange(10_000, 30_000, 2), first + count)
        with suppress(OSError), ExitStack() as stack:
            for port in ports:
                stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((LOOPBACK, port))
            return ports
    raise NetgentError(f"No {count} UDP ports in a row are free.")


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def answers(port: int, path: str = "/") -> bool:
    """Whether an HTTP server on loopback serves `path` with no error."""
    connection = HTTPConnection(LOOPBACK, port, timeout=10)
    try:
        connection.request("GET", path)
        return connection.getresponse().status < 400
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Lets Ctrl-C or SIGTERM end the block quietly, after all that it started has been stopped."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@dataclass(frozen=True)
class Service:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def check(self) -> None:
        """Raises if the process has ended."""
        if self.process.poll() is not None:
            raise self._error(f"stopped with status {self.process.returncode}")

    def wait_until(self, ready: Callable[[], bool], timeout_s: float = 180) -> None:
        deadline = time.monotonic() + timeout_s
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise self._error(f"was not ready after {timeout_s:g} s")
            time.sleep(0.1)

    def wait_to_end(self, timeout_s: float = 300) -> None:
        """For a command that should finish, and succeed."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout_s)
        if self.process.returncode != 0:
            raise self._error("did not succeed")

    def signal_all(self, number: signal.Signals) -> None:
        """Signals the process and those of its descendants that stayed in its group."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def _error(self, what: str) -> NetgentError:
        tail = self.log.read_text(errors="replace")[-2000:]
        return NetgentError(f"{self.name} {what}. The end of {self.log}:\n{tail}")


@contextmanager
def service(
    name: str,
    command: Sequence[str | Path],
    folder: Path,
    env: Mapping[str, str] | None = None,
) -> Iterator[Service]:
    """Runs `command` in `folder`, logging to `<name>.log` there, with `env` added to ours."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / f"{name}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "TERM", "--", *command],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    running = Service(name, process, log)
    try:
        yield running
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_TIMEOUT_S)
        running.signal_all(signal.SIGKILL)
        process.wait()
