"""Wagtail, a content management system, as `wagtail start` makes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages, run_tool
from netgent.settings import secret_variable

USERNAME = "admin"


@dataclass(frozen=True)
class WagtailProject(PythonPackages):
    settings: str = (common.CONFIG / "wagtail.txt").read_text()
    """A field, so that a change of settings makes a new install."""

    def build(self, folder: Path) -> None:
        super().build(folder)
        run_tool(folder / "bin/wagtail", "start", "cms", cwd=folder)
        (folder / "cms/cms/settings/local.py").write_text(self.settings)
        manage = (folder / "bin/python", folder / "cms/manage.py")
        run_tool(*manage, "migrate")
        run_tool(
            *manage,
            *("createsuperuser", "--noinput", "--username", USERNAME, "--email", "a@example.org"),
            env={"DJANGO_SUPERUSER_PASSWORD": common.PASSWORD},
        )


VERSIONS = {
    "2.16.3": WagtailProject(("wagtail==2.16.3", "setuptools<80")),
    "4.2.4": WagtailProject(("wagtail==4.2.4", "setuptools<80")),
    "8.0.1": WagtailProject(("wagtail==8.0.1",)),
}


class Page(Struct, frozen=True):
    title: str
    path: str
    """Its place in the tree, such as `/home/news/`."""
    live: bool


@dataclass(frozen=True)
class Wagtail(common.RunningApp):
    database: Path

    @property
    def start_url(self) -> str:
        return f"{self.url}/admin/"

    @property
    def secrets(self) -> dict[str, str]:
        return {secret_variable("wagtail", "password"): common.PASSWORD}

    def pages(self) -> tuple[Page, ...]:
        """Every page, oldest first. A new site has one, "Home"."""
        sql = "SELECT title, url_path, live FROM wagtailcore_page WHERE depth > 1 ORDER BY id"
        rows = common.query(self.database, sql)
        return tuple(Page(title, path, bool(live)) for title, path, live in rows)


@contextmanager
def wagtail(home: Path, version: str | None = None, port: int | None = None) -> Iterator[Wagtail]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    with common.django_site(home, port, installed, "cms", "/admin/login/") as (port, database, _):
        yield Wagtail(port, database)
