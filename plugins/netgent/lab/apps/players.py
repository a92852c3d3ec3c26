"""Media players from npm, each on a small channel's site with a film, a series and a live feed."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import jinja2
import msgspec
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.lab.apps import common
from netgent.lab.installs import NpmPackages
from netgent.lab.playback import Heartbeat
from netgent.lab.processes import service
from netgent.lab.video import PROGRAMMES, VIDEO, ffmpeg_command, on_air

EPISODES = 3
_LIVE_FORMATS = (
    "-c copy -f dash -seg_duration 1 -window_size 60 -hls_playlist 1"
    " -utc_timing_url /api/time live/manifest.mpd"
)


@dataclass(frozen=True)
class Player(NpmPackages):
    """An npm package, how a page loads it, and what each of its pages plays."""

    script: str = field(repr=False)
    sources: Mapping[str, str] = field(repr=False)
    stylesheet: str | None = field(repr=False, default=None)


_HLS = {"film": "/video/hls/master.m3u8", "live": "/live/master.m3u8"}
_SERIES = {f"episode-{n + 1}": f"/programmes/short/index.m3u8?n={n}" for n in range(EPISODES)}
_DASH = {"film": "/programmes/dash/manifest.mpd", "live": "/live/manifest.mpd"}
_FILE = {"film": "/programmes/480.mp4"}

PLAYERS = {
    "hlsjs": {"1.7.5": Player(("hls.js@1.7.5",), "dist/hls.min.js", _HLS | _SERIES)},
    "dashjs": {"5.2.1": Player(("dashjs@5.2.1",), "dist/modern/umd/dash.all.min.js", _DASH)},
    "clappr": {"0.11.16": Player(("@clappr/player@0.11.16",), "dist/clappr.min.js", _HLS)},
    "artplayer": {"5.4.0": Player(("artplayer@5.4.0",), "dist/artplayer.js", _FILE)},
    "media-chrome": {"4.19.4": Player(("media-chrome@4.19.4",), "dist/iife/all.js", _FILE)},
    "mediaelement": {
        "7.1.0": Player(
            ("mediaelement@7.1.0",),
            "build/mediaelement-and-player.min.js",
            {"podcast": "/programmes/podcast.mp3"},
            "build/mediaelementplayer.min.css",
        )
    },
}


@dataclass(frozen=True)
class PlayerSite(common.RunningApp):
    _heartbeats: list[bytes]
    _served: list[common.Served]

    def heartbeats(self) -> tuple[Heartbeat, ...]:
        """What the media element has reported, oldest first."""
        return tuple(msgspec.json.decode(body, type=Heartbeat) for body in self._heartbeats)

    def served(self) -> tuple[common.Served, ...]:
        return tuple(self._served)


def _page(name: str, player: Player, page: str | None) -> Route:
    template = jinja2.Template((common.PAGES / "player.html").read_text(), autoescape=True)
    episodes = [each for each in player.sources if each in _SERIES]
    following = dict(pairwise(episodes)).get(page or "")
    html = template.render(name=name, player=player, page=page, following=following)
    return Route(f"/{page or ''}", lambda _: HTMLResponse(html))


@contextmanager
def _live_feed() -> Iterator[Path]:
    """A folder in which ffmpeg keeps the last minute of a broadcast, for HLS and DASH alike."""
    with common.scratch_folder() as folder:
        (live := folder / "live").mkdir()
        with service("ffmpeg", ffmpeg_command(on_air(360), _LIVE_FORMATS), folder) as encoder:
            # Players start three segments behind the newest.
            encoder.wait_until(lambda: len(list(live.glob("chunk-stream0-*.m4s"))) > 4)
            yield live


@contextmanager
def player_site(
    name: str, home: Path, version: str | None = None, port: int | None = None
) -> Iterator[PlayerSite]:
    player = PLAYERS[name][common.choose_version(PLAYERS[name], version)]
    heartbeats: list[bytes] = []
    served: list[common.Served] = []
    folders = {
        "/package": player.package(),
        "/video": VIDEO.folder(),
        "/programmes": PROGRAMMES.folder(),
    }
    with ExitStack() as stack:
        if "live" in player.sources:
            folders["/live"] = stack.enter_context(_live_feed())
        routes = [
            *(_page(name, player, page) for page in (None, *player.sources)),
            *(Mount(path, StaticFiles(directory=folder)) for path, folder in folders.items()),
            Route("/api/time", lambda _: PlainTextResponse(datetime.now(UTC).isoformat())),
            common.inbox("/api/heartbeat", heartbeats),
        ]
        port = stack.enter_context(common.hosted(home, port, routes, served))
        yield PlayerSite(port, heartbeats, served)
