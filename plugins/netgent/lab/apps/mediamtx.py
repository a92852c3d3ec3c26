"""MediaMTX, a media server with its own pages for live HLS and for WebRTC in both directions."""

import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from msgspec import Struct

from netgent.lab.apps import common
from netgent.lab.installs import CondaPackages
from netgent.lab.processes import LOOPBACK, answers, free_port, service
from netgent.lab.sites import LabSite, announced
from netgent.lab.video import HEIGHTS, ffmpeg_command, on_air

VERSIONS = {version: CondaPackages((f"mediamtx {version}.*",)) for version in ("1.16.2", "1.17.1")}
CHANNEL = "live"
CHANNELS = {CHANNEL: "-map 0", "news": "-map 1", "sport": "-map 2", "radio": "-map 0:a"}
"""What each carries of the video's renditions."""
_POLL_S = 0.25


class Peer(Struct, frozen=True):
    channel: str
    role: str
    """`read` or `publish`."""
    bytes_sent: int
    bytes_received: int


@dataclass(frozen=True)
class MediaMtx(common.RunningApp):
    webrtc_port: int
    api_port: int
    _sessions: dict[str, Peer] = field(default_factory=dict)

    @property
    def start_url(self) -> str:
        """The live channel over HLS."""
        return f"{self.url}/{CHANNEL}/"

    @property
    def webrtc_url(self) -> str:
        """`/live/` under it plays the channel, and `/<any other name>/publish` sends a camera."""
        return f"http://{LOOPBACK}:{self.webrtc_port}"

    def hls_bytes_sent(self, channel: str | None = None) -> int:
        muxers = self._list("hlsmuxers")
        return sum(muxer["bytesSent"] for muxer in muxers if channel in (None, muxer["path"]))

    def peers(self) -> tuple[Peer, ...]:
        """Every WebRTC session that has connected, oldest first, as it was last seen."""
        self._sessions.update(
            (
                each["id"],
                Peer(each["path"], each["state"], each["bytesSent"], each["bytesReceived"]),
            )
            for each in self._list("webrtcsessions")
            if each["peerConnectionEstablished"]
        )
        return tuple(self._sessions.values())

    def is_live(self) -> bool:
        return all(answers(self.port, f"/{channel}/index.m3u8") for channel in CHANNELS)

    def _list(self, what: str) -> list[Any]:
        with closing(HTTPConnection(LOOPBACK, self.api_port, timeout=10)) as api:
            api.request("GET", f"/v3/{what}/list")
            return list(json.load(api.getresponse())["items"])


@contextmanager
def _noting_peers(app: MediaMtx) -> Iterator[None]:
    """The server forgets a session when it ends."""
    done = threading.Event()

    def poll() -> None:
        while not done.wait(_POLL_S):
            app.peers()

    (thread := threading.Thread(target=poll, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def mediamtx(home: Path, version: str | None = None, port: int | None = None) -> Iterator[MediaMtx]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    hls_port, webrtc_port = (port, port + 1) if port else (free_port(), free_port())
    app, rtsp_port = MediaMtx(hls_port, webrtc_port, free_port()), free_port()
    rtsp = f"-c copy -rtsp_transport tcp -f rtsp rtsp://{LOOPBACK}:{rtsp_port}"
    feed = ffmpeg_command(
        *map(on_air, HEIGHTS), *(f"{streams} {rtsp}/{name}" for name, streams in CHANNELS.items())
    )
    with common.scratch_folder() as folder:
        config = (common.CONFIG / "mediamtx.txt").read_text().format(app=app, rtsp_port=rtsp_port)
        (folder / "mediamtx.yml").write_text(config)
        with service("mediamtx", [installed / "bin/mediamtx"], folder) as server:
            server.wait_until(lambda: answers(app.api_port, "/v3/paths/list"))
            with (
                service("ffmpeg", feed, folder) as camera,
                announced(LabSite(LOOPBACK, app.port, app.port), home),
                announced(LabSite(LOOPBACK, app.webrtc_port, app.webrtc_port), home),
                _noting_peers(app),
            ):
                camera.wait_until(app.is_live)
                yield app
