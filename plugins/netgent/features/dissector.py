"""Runs pyshark, which needs a process of its own: `python -m ...dissector FILE TSHARK_OPTION...`.

For each packet it prints one JSON object, with the fields that `-e` named.
"""

import sys
from pathlib import Path

from packaging.version import Version
from pyshark import FileCapture
from pyshark.capture.capture import TSharkCrashException
from pyshark.tshark.output_parser.tshark_ek import TsharkEkJsonParser

_OLDEST_TSHARK = Version("3.6")


class _Unparsed(TsharkEkJsonParser):  # type: ignore[misc]
    """pyshark's packet objects need whole protocol trees, which take tshark far longer to print."""

    def _parse_single_packet(self, packet: bytes) -> bytes:
        return packet + b"\n"


class _FieldCapture(FileCapture):  # type: ignore[misc]
    def _setup_tshark_output_parser(self) -> _Unparsed:
        return _Unparsed()

    def _get_tshark_version(self) -> Version:
        """Asking takes as long as dissecting a thousand handshakes, and changes no option."""
        return _OLDEST_TSHARK


def main(path: str, *options: str) -> None:
    capture = _FieldCapture(Path(path), use_ek=True, custom_parameters=list(options))
    try:
        capture.apply_on_packets(sys.stdout.buffer.write)
    except TSharkCrashException as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
