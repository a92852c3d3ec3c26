"""Sixteen MiniWoB++ tasks: small pages that set a goal and score what is done about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import jinja2
import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages
from netgent.lab.processes import LOOPBACK, service

TASKS = (
    *("click-button", "click-link", "click-dialog", "click-tab", "click-collapsible"),
    *("click-checkboxes", "click-option", "choose-list", "enter-text", "enter-password"),
    *("login-user", "login-user-popup", "use-autocomplete", "use-slider", "search-engine"),
    "social-media",
)
PAGES_IN_PACKAGE = "lib/*/site-packages/miniwob/html"


class SixteenTasks(PythonPackages):
    def build(self, folder: Path) -> None:
        super().build(folder)
        for page in next(folder.glob(PAGES_IN_PACKAGE)).rglob("*.html"):
            if page.stem not in TASKS:
                page.unlink()


VERSIONS = {"1.1.0": SixteenTasks(("miniwob==1.1.0", "--no-deps"))}


class Episode(msgspec.Struct, frozen=True):
    task: str
    seed: int
    goal: str
    reward: float | None
    """The task's raw reward: 1 when solved, less when not."""


@dataclass(frozen=True)
class MiniWob(common.RunningApp):
    _started: list[bytes]
    _ended: list[bytes]

    @property
    def start_url(self) -> str:
        return self.task_url(TASKS[0], 0)

    def task_url(self, task: str, seed: int) -> str:
        """A page that starts its episode as soon as it has loaded."""
        return f"{self.url}/miniwob/{task}.html?seed={seed}"

    def ended(self) -> tuple[Episode, ...]:
        """The episodes that the tasks have scored, oldest first."""
        return _episodes(self._ended)

    def goals(self, wanted: Iterable[tuple[str, int]], browser: Path) -> dict[tuple[str, int], str]:
        """The goal of each task and seed. Only the pages know them, so `browser` opens each."""
        urls = {episode: self.task_url(*episode) for episode in wanted}
        template = jinja2.Template((common.PAGES / "episodes.html").read_text(), autoescape=True)

        def known() -> dict[tuple[str, int], str]:
            return {(each.task, each.seed): each.goal for each in _episodes(self._started)}

        with common.scratch_folder() as folder:
            (folder / "index.html").write_text(template.render(urls=urls.values()))
            command = [
                *(str(browser), "--headless", "--no-sandbox", "--user-data-dir=profile"),
                f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
                (folder / "index.html").as_uri(),
            ]
            with service("browser", command, folder) as running:
                running.wait_until(lambda: urls.keys() <= known().keys())
        return {episode: goal for episode, goal in known().items() if episode in urls}


def _episodes(reports: list[bytes]) -> tuple[Episode, ...]:
    return tuple(msgspec.json.decode(report, type=Episode) for report in reports)


@contextmanager
def miniwob(home: Path, version: str | None = None, port: int | None = None) -> Iterator[MiniWob]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    pages = next(installed.glob(PAGES_IN_PACKAGE))

    def task_page(request: Request) -> HTMLResponse:
        if (task := request.path_params["task"]) not in TASKS:
            raise HTTPException(404)
        html = (pages / "miniwob" / f"{task}.html").read_text()
        # Deferred, so that it starts after the task's own set-up on the same event.
        starter = '<script defer src="/assets/episode.js"></script>'
        return HTMLResponse(html.replace("</head>", f"{starter}</head>"))

    started: list[bytes] = []
    ended: list[bytes] = []
    routes = [
        Route("/miniwob/{task}.html", task_page),
        *(Mount(f"/{name}", StaticFiles(directory=pages / name)) for name in ("core", "common")),
        common.inbox("/api/start", started),
        common.inbox("/api/end", ended),
    ]
    with common.hosted(home, port, routes) as port:
        yield MiniWob(port, started, ended)
