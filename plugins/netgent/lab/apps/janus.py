"""Janus, a WebRTC server, with its own demo pages for calls, rooms and live feeds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from netgent.lab.apps import common
from netgent.lab.fence import MACHINE, fenced_service
from netgent.lab.installs import DebianPackages
from netgent.lab.processes import LOOPBACK, free_port, free_udp_ports, service
from netgent.lab.video import ffmpeg_command, on_air

# The pages look for these in one folder, so each is unpacked even if the machine has it.
_SCRIPTS = (
    *("janus-gateway", "webrtc-adapter", "jquery", "jquery-blockui"),
    *("bootstrap", "bootswatch", "bootbox", "spin.js", "toastr"),
)
VERSIONS = {
    "debian": DebianPackages(("janus", "janus-demos", *(f"libjs-{name}" for name in _SCRIPTS)))
}
_MOST_CONNECTIONS = 100
_PLUGIN_EVENT, _MEDIA_EVENT = 64, 32


class Connection(Struct):
    """One WebRTC connection between a page and a plugin, by the server's own events."""

    session: int
    """Shared by the connections of one page."""
    plugin: str = ""
    events: list[dict[str, Any]] = []
    """What the plugin reported, such as `{"event": "joined", "display": "Ada"}`."""
    bytes_received: dict[str, int] = {}
    bytes_sent: dict[str, int] = {}
    """Both are by medium: `audio`, `video` or `data`."""


@dataclass(frozen=True)
class Janus(common.RunningApp):
    _events: list[bytes]

    def connections(self) -> tuple[Connection, ...]:
        """Oldest first."""
        found: dict[int, Connection] = {}
        for report in map(json.loads, list(self._events)):
            if handle := report.get("handle_id"):
                _note(found.setdefault(handle, Connection(report["session_id"])), report)
        return tuple(found.values())

    def messages(self) -> tuple[str, ...]:
        """What was said in the text room."""
        reports = map(json.loads, list(self._events))
        return tuple(each["text"] for each in reports if each.get("textroom") == "message")


def _note(connection: Connection, report: dict[str, Any]) -> None:
    event = report["event"]
    connection.plugin = event.get("plugin", connection.plugin).removeprefix("janus.plugin.")
    if report["type"] == _PLUGIN_EVENT:
        connection.events.append(event["data"])
    elif report["type"] == _MEDIA_EVENT and "bytes-sent" in event:
        connection.bytes_sent[event["media"]] = event["bytes-sent"]
        connection.bytes_received[event["media"]] = event["bytes-received"]


def _demo_pages(installed: Path, socket_port: int) -> list[BaseRoute]:
    settings = (
        f'var server = "ws://{LOOPBACK}:{socket_port}";'
        "var iceServers = [], token = null, apisecret = null;"
    )
    demos = installed / "usr/share/janus/demos"
    return [
        Route("/settings.js", lambda _: Response(settings, media_type="text/javascript")),
        Mount("/", StaticFiles(directory=demos, html=True, follow_symlink=True)),
    ]


def _configure(folder: Path, **values: object) -> None:
    for template in (common.CONFIG / "janus").iterdir():
        common.write_config(f"janus/{template.name}", folder / template.name, **values)


@contextmanager
def janus(home: Path, version: str | None = None, port: int | None = None) -> Iterator[Janus]:
    """Janus will not use loopback for media, so it gets a namespace with a device that it will."""
    install = VERSIONS[common.choose_version(VERSIONS, version)]
    socket_port, udp = free_port(), free_udp_ports(4 + _MOST_CONNECTIONS)
    video_port, audio_port, media_ports = udp[0], udp[2], udp[4:]
    events: list[bytes] = []
    routes = [common.inbox("/events", events), *_demo_pages(install.folder(), socket_port)]
    camera = ffmpeg_command(
        on_air(360),
        f"-map 0:v -c copy -bsf h264_mp4toannexb -f rtp rtp://{LOOPBACK}:{video_port}?pkt_size=1200",
        f"-map 0:a -c libopus -b:a 32k -f rtp rtp://{LOOPBACK}:{audio_port}",
    )
    with common.scratch_folder() as folder, common.hosted(home, port, routes) as port:
        _configure(
            folder,
            scratch=folder,
            modules=install.libraries() / "janus",
            socket_port=socket_port,
            media_ports=f"{media_ports[0]}-{media_ports[-1]}",
            video_port=video_port,
            audio_port=audio_port,
            events_url=f"http://{MACHINE}:{port}/events",
        )
        command = [str(install.folder() / "usr/bin/janus"), f"--configs-folder={folder}"]
        env = {"LD_LIBRARY_PATH": str(install.libraries()), "no_proxy": "*"}
        with fenced_service("janus", command, folder, env, tcp=[socket_port], udp=udp) as server:
            server.wait_until(lambda: any(b'"started"' in event for event in events))
            with service("ffmpeg", camera, folder):
                yield Janus(port, events)
