"""Names the process that holds something in the store, so that others can tell when it is dead."""

import os
import socket
from pathlib import Path
from typing import Self

from msgspec import Struct


class Owner(Struct, frozen=True, kw_only=True):
    machine: str = ""
    pid: int = 0

    @classmethod
    def this_process(cls, *more: object) -> Self:
        """`more` gives the fields of a subclass."""
        return cls(*more, machine=_machine(), pid=os.getpid())

    @property
    def died(self) -> bool:
        """Of a process on another machine, that cannot be told."""
        if self.machine != _machine():
            return False
        try:
            os.kill(self.pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
        return False


def _machine() -> str:
    """Tells apart the places in which a process id means the same process."""
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()}"
