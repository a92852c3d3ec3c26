"""Runs pyshark, which needs a process of its own. Arguments are tshark's options.

It reads a capture on standard input, and prints for each packet the fields that `-e` named.
"""

import sys
import time

from packaging.version import Version
from pyshark.capture.capture import Capture, TSharkCrashException
from pyshark.tshark.output_parser.base_parser import BaseTsharkOutputParser

_OLDEST_TSHARK = Version("3.6")
_NAP_S = 0.002


class _Lines(BaseTsharkOutputParser):  # type: ignore[misc]
    """pyshark's packet objects need whole protocol trees, which take tshark far longer to print."""

    def _extract_packet_from_data(self, data: bytes, got_first_packet: bool) -> tuple[bytes, bytes]:
        lines, end, rest = data.rpartition(b"\n")
        return lines + end, rest

    def _parse_single_packet(self, packet: bytes) -> bytes:
        return packet


class _FieldCapture(Capture):  # type: ignore[misc]
    def _setup_tshark_output_parser(self) -> _Lines:
        return _Lines()

    def _get_tshark_version(self) -> Version:
        """Asking takes as long as dissecting thousands of handshakes, and changes no option."""
        return _OLDEST_TSHARK


def _print(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)
    time.sleep(_NAP_S)  # Waking for every packet would cost as much as dissecting it.


if __name__ == "__main__":
    capture = _FieldCapture(use_ek=True, custom_parameters=["-r", "-", *sys.argv[1:]])
    try:
        capture.apply_on_packets(_print)
    except TSharkCrashException as error:
        sys.exit(str(error))
