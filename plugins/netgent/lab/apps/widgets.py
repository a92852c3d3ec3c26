"""Video players and a consent banner from npm, each on a plain page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import jinja2
import msgspec
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.lab.apps import common
from netgent.lab.installs import NpmPackages
from netgent.lab.playback import Heartbeat
from netgent.lab.video import VIDEO


@dataclass(frozen=True)
class Widget(NpmPackages):
    """An npm package, and how a page loads it."""

    script: str = field(repr=False)
    stylesheet: str = field(repr=False)
    set_up: str = field(repr=False)
    video_class: str | None = field(repr=False, default=None)
    """None for a page with no video."""


VIDEOJS = {
    version: Widget(
        (f"video.js@{version}",), "dist/video.min.js", "dist/video-js.css", "videojs.js", "video-js"
    )
    for version in ("5.20.5", "7.21.7", "8.24.2")
}
PLYR = {
    version: Widget(
        (f"plyr@{version}",), "dist/plyr.js", "dist/plyr.css", f"plyr{version[0]}.js", ""
    )
    for version in ("2.0.18", "3.8.5")
}
COOKIECONSENT = {
    version: Widget(
        (f"vanilla-cookieconsent@{version}",),
        f"dist/{script}",
        "dist/cookieconsent.css",
        f"cookieconsent{version[0]}.js",
    )
    for version, script in (("2.9.2", "cookieconsent.js"), ("3.1.0", "cookieconsent.umd.js"))
}


@dataclass(frozen=True)
class WidgetPage(common.RunningApp):
    _heartbeats: list[bytes]
    _consents: list[bytes]

    def heartbeats(self) -> tuple[Heartbeat, ...]:
        """What the video element has reported, oldest first."""
        return tuple(msgspec.json.decode(body, type=Heartbeat) for body in self._heartbeats)

    def consents(self) -> tuple[frozenset[str], ...]:
        """The categories that each visitor allowed, of `necessary` and `analytics`."""
        return tuple(msgspec.json.decode(body, type=frozenset[str]) for body in self._consents)


@contextmanager
def _widget_page(
    versions: Mapping[str, Widget], home: Path, version: str | None = None, port: int | None = None
) -> Iterator[WidgetPage]:
    widget = versions[common.choose_version(versions, version)]
    template = jinja2.Template((common.PAGES / "widget.html").read_text(), autoescape=True)
    video = VIDEO.folder() / "full.mp4"
    heartbeats: list[bytes] = []
    consents: list[bytes] = []
    routes = [
        Route("/", lambda _: HTMLResponse(template.render(widget=widget))),
        Route("/video.mp4", lambda _: FileResponse(video)),
        Mount("/package", StaticFiles(directory=widget.package())),
        common.inbox("/api/heartbeat", heartbeats),
        common.inbox("/api/consent", consents),
    ]
    with common.hosted(home, port, routes) as port:
        yield WidgetPage(port, heartbeats, consents)


videojs = partial(_widget_page, VIDEOJS)
plyr = partial(_widget_page, PLYR)
cookieconsent = partial(_widget_page, COOKIECONSENT)
