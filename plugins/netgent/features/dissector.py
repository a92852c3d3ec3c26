"""Runs pyshark, which needs a process of its own. Arguments are `ek` or `psml`, the path of
tshark, and its options.

Standard input is a socket. Each message on it brings two descriptors: a capture to read, and a
file for what tshark says of it. A byte is sent back when that is whole.
"""

import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from packaging.version import Version
from pyshark.capture.capture import Capture, TSharkCrashException
from pyshark.tshark.output_parser.base_parser import BaseTsharkOutputParser

_OLDEST_TSHARK = Version("3.6")
_NAP_S = 0.002
_NOBODY = 65534


class _Lines(BaseTsharkOutputParser):  # type: ignore[misc]
    """pyshark's packet objects need whole protocol trees, which take tshark far longer to print."""

    def _extract_packet_from_data(self, data: bytes, got_first_packet: bool) -> tuple[bytes, bytes]:
        lines, end, rest = data.rpartition(b"\n")
        return lines + end, rest

    def _parse_single_packet(self, packet: bytes) -> bytes:
        return packet


class _FieldCapture(Capture):  # type: ignore[misc]
    def __init__(self, source: IO[bytes], form: str, tshark: str, *options: str) -> None:
        super().__init__(
            use_ek=form == "ek",
            only_summaries=form == "psml",
            tshark_path=tshark,
            custom_parameters=["-r", "-", *options],
        )
        self._source = source

    def _setup_tshark_output_parser(self) -> _Lines:
        return _Lines()

    def _get_tshark_version(self) -> Version:
        """Asking takes as long as dissecting thousands of handshakes, and changes no option."""
        return _OLDEST_TSHARK

    def _get_tshark_path(self) -> str:
        """pyshark's own search takes any `config.ini` in the working directory for its own."""
        return str(self.tshark_path)

    async def _get_tshark_process(self, packet_count: int | None = None) -> object:
        with _without_root(self.tshark_path):
            return await super()._get_tshark_process(packet_count, self._source)


@contextmanager
def _without_root(program: str) -> Iterator[None]:
    """What starts inside is `nobody`'s, if we are root and `nobody` can run the program.

    Packets are strangers' bytes, and as root tshark ignores where it is told that its data is.
    """
    users, groups = os.getresuid(), os.getresgid()

    def restore() -> None:
        os.setresuid(*users)
        os.setresgid(*groups)

    with suppress(OSError):  # We are not root, or only in a namespace that has no other user.
        os.setgroups([])
        os.setresgid(_NOBODY, _NOBODY, groups[2])
        os.setresuid(_NOBODY, _NOBODY, users[2])
    if not os.access(program, os.X_OK):
        restore()
    try:
        yield
    finally:
        restore()


def _dissect(capture_fd: int, output_fd: int) -> None:
    def write(lines: bytes) -> None:
        output.write(lines)
        time.sleep(_NAP_S)  # Waking for every packet would cost as much as dissecting it.

    with open(capture_fd, "rb") as source, open(output_fd, "wb") as output:
        _FieldCapture(source, *sys.argv[1:]).apply_on_packets(write)


if __name__ == "__main__":
    channel = socket.socket(fileno=sys.stdin.fileno())
    try:
        while descriptors := socket.recv_fds(channel, 1, 2)[1]:
            _dissect(*descriptors)
            channel.send(b".")
    except TSharkCrashException as error:
        sys.exit(str(error))
