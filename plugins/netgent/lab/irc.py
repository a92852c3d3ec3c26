"""An IRC server, ngIRCd, with one resident who hears what is said there and answers."""

import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from netgent.lab.apps.common import write_config
from netgent.lab.installs import DebianPackages
from netgent.lab.processes import LOOPBACK, accepts, free_port, service

NGIRCD = DebianPackages(("ngircd",))
RESIDENT = "Grace"
CHANNELS = ("#lobby", "#garden", "#news")
GREETING = "Good to see you"
HEADLINES = 8
_HEADLINE_GAP_S = 0.4
_LINE = re.compile(r":(?P<nick>[^! ]+)!\S+ (?P<command>[A-Z]+) :?(?P<to>\S+)(?: :?(?P<text>.*))?")


class Heard(Struct, frozen=True):
    nick: str
    command: str
    """Such as `JOIN`, `PRIVMSG`, `TOPIC` or `PART`."""
    to: str
    text: str


@dataclass(frozen=True)
class Resident:
    """She answers private messages, and reads the headlines to whoever joins #news."""

    port: int
    _connection: socket.socket
    heard: list[Heard] = field(default_factory=list)

    def send(self, line: str) -> None:
        with suppress(OSError):
            self._connection.sendall(f"{line}\r\n".encode())

    def listen(self) -> None:
        self.send(f"NICK {RESIDENT}\r\nUSER grace 0 * :{RESIDENT}")
        with suppress(OSError):
            for raw in self._connection.makefile(encoding="utf-8", errors="replace"):
                line = raw.rstrip()
                if line.startswith("PING"):
                    self.send(line.replace("PING", "PONG", 1))
                elif line.split()[1:2] == ["001"]:
                    self.send(f"JOIN {','.join(CHANNELS)}")
                elif parts := _LINE.fullmatch(line):
                    self._hear(Heard(**parts.groupdict("")))

    def _hear(self, heard: Heard) -> None:
        self.heard.append(heard)
        if (heard.command, heard.to) == ("PRIVMSG", RESIDENT):
            self.send(f"PRIVMSG {heard.nick} :{GREETING}, {heard.nick}")
        elif (heard.command, heard.to) == ("JOIN", "#news") and heard.nick != RESIDENT:
            for number in range(1, HEADLINES + 1):
                line = f"PRIVMSG #news :Headline {number} of {HEADLINES}"
                threading.Timer(number * _HEADLINE_GAP_S, self.send, [line]).start()


@contextmanager
def irc_server(folder: Path) -> Iterator[Resident]:
    port, config = free_port(), folder / "ngircd.conf"
    write_config("ngircd.txt", config, port=port)
    # Started as root it would change its user, and then outlive a parent that is killed.
    as_user = ("unshare", "--map-user=1000", "--map-group=1000")
    program = NGIRCD.folder() / "usr/sbin/ngircd"
    env = {"LD_LIBRARY_PATH": str(NGIRCD.libraries())}
    with service(
        "ngircd", [*as_user, program, "--nodaemon", "--config", config], folder, env
    ) as server:
        server.wait_until(lambda: accepts(port))
        with socket.create_connection((LOOPBACK, port)) as connection:
            resident = Resident(port, connection)
            threading.Thread(target=resident.listen, daemon=True).start()
            server.wait_until(lambda: len(resident.heard) >= len(CHANNELS))
            yield resident
