"""Runs the command whose traffic competes with a run's.

A condition only names it. So a campaign file runs no code, and a manifest holds no password.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from netgent.errors import InputError


@dataclass(frozen=True)
class CrossTraffic:
    variable: str
    process: subprocess.Popen[bytes]

    def failure(self) -> str | None:
        if (status := self.process.poll()) is None:
            return None
        return f"the cross traffic ({self.variable}) ended before the run, with status {status}"


@contextmanager
def cross_traffic(name: str, enter: Sequence[str]) -> Iterator[CrossTraffic]:
    """What the command itself starts ends with the network that `enter` leads into."""
    variable = "NETGENT_CROSS_" + re.sub(r"\W", "_", name).upper()
    try:
        command = shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise InputError(f"Cannot read {variable}: {error}.") from None
    if not command or not shutil.which(command[0]):
        raise InputError(
            f'The cross traffic "{name}" has no command that can be found. Set {variable} to one '
            'that outlasts a run, such as "iperf3 -c HOST -R -t 3600".'
        )
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*enter, *command], stdin=quiet, stdout=quiet) as process:
        try:
            yield CrossTraffic(variable, process)
        finally:
            process.kill()
