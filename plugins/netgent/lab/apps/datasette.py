"""Datasette, which publishes a database: here, the first part of Unicode's table of characters."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages
from netgent.lab.processes import LOOPBACK, free_port

VERSIONS = {"0.65.5": PythonPackages(("datasette==0.65.5",))}
_CODES = range(0x2400)


@dataclass(frozen=True)
class Datasette(common.RunningApp):
    database: Path
    log: Path

    def rows(self, sql: str) -> list[Any]:
        """What the database holds, against which to check what was scraped."""
        return common.query(self.database, sql)

    def served(self) -> tuple[common.Served, ...]:
        return common.served_in(self.log)


def _fill(database: Path) -> None:
    rows = [
        (ord(character), character, name, unicodedata.category(character))
        for character in map(chr, _CODES)
        if (name := unicodedata.name(character, ""))
    ]
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(
            "CREATE TABLE characters (code INTEGER PRIMARY KEY, glyph, name, category)"
        )
        connection.executemany("INSERT INTO characters VALUES (?, ?, ?, ?)", rows)
        connection.executescript(
            'CREATE VIRTUAL TABLE characters_fts USING fts5 (name, content="characters");'
            "INSERT INTO characters_fts (characters_fts) VALUES ('rebuild');"
        )


@contextmanager
def datasette(
    home: Path, version: str | None = None, port: int | None = None
) -> Iterator[Datasette]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    port = port or free_port()
    with common.scratch_folder() as folder:
        _fill(database := folder / "unicode.db")
        command = [
            f"{installed}/bin/datasette",
            "unicode.db",
            f"--host={LOOPBACK}",
            f"--port={port}",
        ]
        with common.own_server(home, port, command, folder, "/") as log:
            yield Datasette(port, database, log)
