"""The Lounge, a chat client in the browser, open to all and tied to the lab's IRC server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from netgent.lab.apps import common
from netgent.lab.installs import NpmPackages
from netgent.lab.irc import Heard, Resident, irc_server
from netgent.lab.processes import LOOPBACK, free_port


class FromReleases(NpmPackages):
    def build(self, folder: Path) -> None:
        # The Lounge asks for a Git commit of this library, which npm's registry does not have.
        (folder / "package.json").write_text(json.dumps({"overrides": {"irc-framework": "^4.14"}}))
        super().build(folder)


VERSIONS = {"4.5.2": FromReleases(("thelounge@4.5.2",))}


@dataclass(frozen=True)
class TheLounge(common.RunningApp):
    folder: Path
    _resident: Resident

    def heard(self) -> tuple[Heard, ...]:
        """All that reached another user of the IRC server, oldest first."""
        return tuple(self._resident.heard)

    def uploaded(self, url: str) -> bytes:
        """The file behind a link that was shared, or nothing."""
        token = url.rpartition("/uploads/")[2].partition("/")[0]
        return b"".join(
            path.read_bytes() for path in self.folder.glob("uploads/*/*") if path.name == token
        )


@contextmanager
def thelounge(
    home: Path, version: str | None = None, port: int | None = None
) -> Iterator[TheLounge]:
    install = VERSIONS[common.choose_version(VERSIONS, version)]
    port = port or free_port()
    command = [f"{install.node.folder()}/bin/node", f"{install.package()}/index.js", "start"]
    with common.scratch_folder() as folder, irc_server(folder) as resident:
        common.write_config(
            "thelounge.js",
            folder / "config.js",
            host=LOOPBACK,
            port=port,
            irc_port=resident.port,
            package=install.package(),
        )
        with common.own_server(home, port, command, folder, "/", {"THELOUNGE_HOME": str(folder)}):
            yield TheLounge(port, folder, resident)
