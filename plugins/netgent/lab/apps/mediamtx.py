"""MediaMTX, a media server with its own pages for live HLS and for WebRTC in both directions."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from msgspec import Struct

from netgent.lab.apps import common
from netgent.lab.installs import CondaPackages
from netgent.lab.processes import LOOPBACK, answers, free_port, service
from netgent.lab.sites import LabSite, announced
from netgent.lab.video import VIDEO

VERSIONS = {version: CondaPackages((f"mediamtx {version}.*",)) for version in ("1.16.2", "1.17.1")}
CHANNEL = "live"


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

    @property
    def start_url(self) -> str:
        """The live channel over HLS."""
        return f"{self.url}/{CHANNEL}/"

    @property
    def webrtc_url(self) -> str:
        """`/live/` under it plays the channel, and `/<any other name>/publish` sends a camera."""
        return f"http://{LOOPBACK}:{self.webrtc_port}"

    def hls_bytes_sent(self) -> int:
        return sum(muxer["bytesSent"] for muxer in self._list("hlsmuxers"))

    def peers(self) -> tuple[Peer, ...]:
        """The WebRTC sessions that are connected now. The server forgets those that have ended."""
        return tuple(
            Peer(each["path"], each["state"], each["bytesSent"], each["bytesReceived"])
            for each in self._list("webrtcsessions")
            if each["peerConnectionEstablished"]
        )

    def is_live(self) -> bool:
        return any(path["name"] == CHANNEL and path["ready"] for path in self._list("paths"))

    def _list(self, what: str) -> list[Any]:
        with closing(HTTPConnection(LOOPBACK, self.api_port, timeout=10)) as api:
            api.request("GET", f"/v3/{what}/list")
            return list(json.load(api.getresponse())["items"])


@contextmanager
def mediamtx(home: Path, version: str | None = None, port: int | None = None) -> Iterator[MediaMtx]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    app, rtsp_port = MediaMtx(port or free_port(), free_port(), free_port()), free_port()
    feed = [
        *("ffmpeg", "-nostdin", "-v", "error", "-re", "-stream_loop", "-1"),
        *("-i", str(VIDEO.folder() / "full.mp4"), "-c", "copy", "-rtsp_transport", "tcp"),
        *("-f", "rtsp", f"rtsp://{LOOPBACK}:{rtsp_port}/{CHANNEL}"),
    ]
    with common.scratch_folder() as folder:
        config = (common.CONFIG / "mediamtx.txt").read_text().format(app=app, rtsp_port=rtsp_port)
        (folder / "mediamtx.yml").write_text(config)
        with service("mediamtx", [installed / "bin/mediamtx"], folder) as server:
            server.wait_until(lambda: answers(app.api_port, "/v3/paths/list"))
            with (
                service("ffmpeg", feed, folder) as camera,
                announced(LabSite(LOOPBACK, app.port, app.port), home),
                announced(LabSite(LOOPBACK, app.webrtc_port, app.webrtc_port), home),
            ):
                camera.wait_until(app.is_live)
                yield app
