"""Jupyter Notebook, with an empty folder and a Python kernel."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages
from netgent.lab.processes import LOOPBACK, free_port
from netgent.settings import secret_variable

VERSIONS = {
    "6.5.7": PythonPackages(("notebook==6.5.7", "setuptools<80")),
    "7.6.5": PythonPackages(("notebook==7.6.5",)),
}


@dataclass(frozen=True)
class Notebook(common.RunningApp):
    folder: Path

    @property
    def start_url(self) -> str:
        return f"{self.url}/tree"

    @property
    def secrets(self) -> dict[str, str]:
        return {secret_variable("notebook", "password"): common.PASSWORD}

    def executed(self) -> tuple[str, ...]:
        """The code that kernels have run, saved or not, oldest first."""
        history = self.folder / "ipython/profile_default/history.sqlite"
        sql = "SELECT source_raw FROM history ORDER BY session, line"
        return tuple(code for (code,) in common.query(history, sql)) if history.exists() else ()

    def saved(self) -> dict[str, tuple[str, ...]]:
        """The source of each cell, by the name of the notebook file."""
        return {
            path.name: tuple("".join(c["source"]) for c in json.loads(path.read_bytes())["cells"])
            for path in (self.folder / "work").glob("*.ipynb")
        }


@contextmanager
def notebook(home: Path, version: str | None = None, port: int | None = None) -> Iterator[Notebook]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    port = port or free_port()
    command = [
        str(installed / "bin/jupyter-notebook"),
        *("--no-browser", "--allow-root", "--notebook-dir=work", "--port-retries=0"),
        *(f"--ip={LOOPBACK}", f"--port={port}"),
    ]
    with common.scratch_folder() as folder:
        (folder / "work").mkdir()
        env = {
            "JUPYTER_TOKEN": common.PASSWORD,
            "JUPYTER_CONFIG_PATH": str(common.CONFIG),
            "JUPYTER_CONFIG_DIR": str(folder / "config"),
            "JUPYTER_DATA_DIR": str(folder / "data"),
            "IPYTHONDIR": str(folder / "ipython"),
        }
        with common.own_server(home, port, command, folder, "/api", env):
            yield Notebook(port, folder)
