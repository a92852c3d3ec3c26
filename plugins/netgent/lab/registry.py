"""The table of all that the lab can install and start."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from netgent.errors import InputError
from netgent.lab.apps import (
    datasette,
    isso,
    janus,
    mediamtx,
    miniwob,
    notebook,
    players,
    spirit,
    static_sites,
    thelounge,
    wagtail,
    widgets,
)
from netgent.lab.apps.common import choose_version
from netgent.lab.databases import POSTGRES, REDIS, postgres, redis
from netgent.lab.installs import Install
from netgent.lab.irc import NGIRCD
from netgent.lab.s3 import MINIO, s3_server
from netgent.lab.streambox.pages import HLS_JS
from netgent.lab.streambox.site import streambox
from netgent.lab.video import PROGRAMMES, VIDEO


class Running(Protocol):
    @property
    def start_url(self) -> str: ...

    @property
    def secrets(self) -> dict[str, str]: ...


@dataclass(frozen=True)
class App:
    versions: Mapping[str, Install]
    """The last is the default."""
    start: Callable[[Path, str, int | None], AbstractContextManager[Running]]
    """Takes NETGENT_HOME, a version and a port."""
    needs: tuple[Install, ...] = ()

    def install(self, version: str) -> None:
        for install in (self.versions[version], *self.needs):
            install.folder()


APPS = {
    "streambox": App(
        {"redesigned": HLS_JS, "classic": HLS_JS},
        lambda home, version, port: streambox(
            home, look="classic" if version == "classic" else "redesigned", port=port
        ),
        (VIDEO,),
    ),
    "s3": App({"minio": MINIO}, lambda home, _, port: s3_server(home / "lab/s3", port)),
    "postgres": App({"latest": POSTGRES}, lambda home, _, port: postgres(home / "lab/pg", port)),
    "redis": App({"latest": REDIS}, lambda home, _, port: redis(home / "lab/redis", port)),
    "wagtail": App(wagtail.VERSIONS, wagtail.wagtail),
    "notebook": App(notebook.VERSIONS, notebook.notebook),
    "isso": App(isso.VERSIONS, isso.isso),
    "videojs": App(widgets.VIDEOJS, widgets.videojs, (VIDEO,)),
    "plyr": App(widgets.PLYR, widgets.plyr, (VIDEO,)),
    "cookieconsent": App(widgets.COOKIECONSENT, widgets.cookieconsent, (VIDEO,)),
    "mediamtx": App(mediamtx.VERSIONS, mediamtx.mediamtx, (PROGRAMMES,)),
    **{
        name: App(versions, partial(players.player_site, name), (PROGRAMMES,))
        for name, versions in players.PLAYERS.items()
    },
    "janus": App(janus.VERSIONS, janus.janus, (PROGRAMMES,)),
    "thelounge": App(thelounge.VERSIONS, thelounge.thelounge, (NGIRCD,)),
    "spirit": App(spirit.VERSIONS, spirit.spirit),
    "datasette": App(datasette.VERSIONS, datasette.datasette),
    "python-docs": App(static_sites.PYTHON_DOCS, static_sites.python_docs),
    "sigal": App(static_sites.SIGAL, static_sites.sigal),
    "miniwob": App(miniwob.VERSIONS, miniwob.miniwob),
}


def find_app(name: str, version: str | None = None) -> tuple[App, str]:
    """The app, and its version in full."""
    if name not in APPS:
        raise InputError(f'The lab has no app "{name}". It has {", ".join(APPS)}.')
    return APPS[name], choose_version(APPS[name].versions, version)
