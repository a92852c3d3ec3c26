"""What the third-party apps share: where they are, and the two ways in which they are served."""

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

from msgspec import Struct
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from netgent.errors import InputError
from netgent.lab.installs import Install
from netgent.lab.processes import LOOPBACK, answers, free_port, service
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


class Served(Struct, frozen=True):
    """A request that a server answered."""

    method: str
    path: str
    """With its query."""
    status: int


def served_in(log: Path) -> tuple[Served, ...]:
    lines = re.findall(r'"([A-Z]+) (\S+) HTTP/[\d.]+" (\d+)', log.read_text(errors="replace"))
    return tuple(Served(method, path, int(status)) for method, path, status in lines)


def write_config(template: str, path: Path, **values: object) -> None:
    """Fills in each `$name` of a file in the config folder."""
    path.write_text(Template((CONFIG / template).read_text()).substitute(values))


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
) -> Iterator[Path]:
    """Runs an app that brings its own web server, and yields its log."""
    with service(Path(command[0]).name, command, folder, env) as server:
        server.wait_until(lambda: answers(port, ready_path))
        with announced(LabSite(LOOPBACK, port, port), home):
            yield server.log


@contextmanager
def django_site(
    home: Path, port: int | None, installed: Path, project: str, ready_path: str
) -> Iterator[tuple[int, Path, Path]]:
    """Serves a fresh copy of a project, and yields its port, database and log."""
    port = port or free_port()
    python = str(installed / "bin/python")
    command = [python, "manage.py", "runserver", "--noreload", f"{LOOPBACK}:{port}"]
    with scratch_folder() as folder:
        shutil.copytree(installed / project, folder, dirs_exist_ok=True)
        with own_server(home, port, command, folder, ready_path) as log:
            yield port, folder / "db.sqlite3", log


@contextmanager
def hosted(
    home: Path, port: int | None, routes: Sequence[BaseRoute], served: list[Served] | None = None
) -> Iterator[int]:
    """Serves the pages that hold an app which runs in the browser alone, and yields the port."""
    assets = StaticFiles(packages=[("netgent.lab", "static"), (__package__, "pages")])
    logs = [] if served is None else [Middleware(_logging, served)]
    app = Starlette(routes=[Mount("/assets", assets), *routes], middleware=logs)
    with serving(app, port) as port, announced(LabSite(LOOPBACK, port, port), home):
        yield port


def _logging(app: ASGIApp, served: list[Served]) -> ASGIApp:
    async def logged(scope: Scope, receive: Receive, send: Send) -> None:
        query = scope["query_string"].decode(errors="replace")
        path = scope["path"] + (query and f"?{query}")

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                served.append(Served(scope["method"], path, message["status"]))
            await send(message)

        await app(scope, receive, noting)

    return logged


def inbox(path: str, received: list[bytes]) -> Route:
    """A route that keeps whatever pages post to it."""

    async def keep(request: Request) -> Response:
        received.append(await request.body())
        return Response(status_code=204)

    return Route(path, keep, methods=["POST"])


def query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()
