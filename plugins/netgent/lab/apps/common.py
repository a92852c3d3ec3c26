"""What the third-party apps share: where they are, and the two ways in which they are served."""

import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.errors import InputError
from netgent.lab.installs import Install
from netgent.lab.processes import LOOPBACK, answers, service
from netgent.lab.serving import serving
from netgent.lab.sites import LabSite, announced

PAGES = Path(__file__).with_name("pages")
CONFIG = Path(__file__).with_name("config")
PASSWORD = "lab-password-7351"


@dataclass(frozen=True)
class RunningApp:
    port: int

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def start_url(self) -> str:
        return f"{self.url}/"

    @property
    def secrets(self) -> dict[str, str]:
        """The environment variables that a workflow needs in order to sign in."""
        return {}


def choose_version(versions: Mapping[str, Install], wanted: str | None) -> str:
    """The version that `wanted` names, in full or by its first numbers. By default the last."""
    fitting = [name for name in versions if wanted is None or f"{name}.".startswith(f"{wanted}.")]
    if not fitting:
        raise InputError(f'The lab has no version "{wanted}". It has {", ".join(versions)}.')
    return fitting[-1]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="netgent-lab-") as folder:
        yield Path(folder)


@contextmanager
def own_server(
    home: Path,
    port: int,
    command: Sequence[str | Path],
    folder: Path,
    ready_path: str,
    env: Mapping[str, str] | None = None,
) -> Iterator[None]:
    """Runs an app that brings its own web server."""
    with service(Path(command[0]).name, command, folder, env) as server:
        server.wait_until(lambda: answers(port, ready_path))
        with announced(LabSite(LOOPBACK, port, port), home):
            yield


@contextmanager
def hosted(home: Path, port: int | None, routes: Sequence[BaseRoute]) -> Iterator[int]:
    """Serves the pages that hold an app which runs in the browser alone, and yields the port."""
    assets = StaticFiles(packages=[("netgent.lab", "static"), (__package__, "pages")])
    with (
        serving(Starlette(routes=[*routes, Mount("/assets", assets)]), port) as port,
        announced(LabSite(LOOPBACK, port, port), home),
    ):
        yield port


def inbox(path: str, received: list[bytes]) -> Route:
    """A route that keeps whatever pages post to it."""

    async def keep(request: Request) -> Response:
        received.append(await request.body())
        return Response(status_code=204)

    return Route(path, keep, methods=["POST"])


def query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()
