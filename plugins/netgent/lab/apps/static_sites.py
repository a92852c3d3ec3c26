"""Sites that are only files: Python's manual, and a photo gallery made by Sigal."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from netgent.lab.apps import common
from netgent.lab.installs import DebianPackages, Install, PythonPackages, run_tool
from netgent.lab.video import make_photos

ALBUMS = {"Harbour": 12, "Garden": 6}


class Gallery(PythonPackages):
    def build(self, folder: Path) -> None:
        super().build(folder)
        for album, count in ALBUMS.items():
            make_photos(folder / "photos" / album, count)
        common.write_config("sigal.txt", folder / "sigal.conf.py")
        run_tool(folder / "bin/sigal", "build", "photos", "site", cwd=folder)


PYTHON_DOCS = {"debian": DebianPackages(("python3-doc", "libjs-sphinxdoc"))}
SIGAL = {"2.6.1": Gallery(("sigal==2.6.1",))}


@dataclass(frozen=True)
class StaticSite(common.RunningApp):
    root: Path
    """The files, against which to check what was scraped."""
    _served: list[common.Served]

    def served(self) -> tuple[common.Served, ...]:
        return tuple(self._served)


@contextmanager
def _static_site(
    versions: Mapping[str, Install],
    place: str,
    home: Path,
    version: str | None = None,
    port: int | None = None,
) -> Iterator[StaticSite]:
    root = versions[common.choose_version(versions, version)].folder() / place
    files = StaticFiles(directory=root, html=True, follow_symlink=True)
    served: list[common.Served] = []
    with common.hosted(home, port, [Mount("/", files)], served) as port:
        yield StaticSite(port, root, served)


python_docs = partial(_static_site, PYTHON_DOCS, "usr/share/doc/python3/html")
sigal = partial(_static_site, SIGAL, "site")
