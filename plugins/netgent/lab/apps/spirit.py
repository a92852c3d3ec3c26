"""Spirit, a forum, with a few dozen topics and one member to sign in as."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec import Struct

from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages, run_tool
from netgent.settings import secret_variable

USERNAME = "ada"


class SpiritProject(PythonPackages):
    def build(self, folder: Path) -> None:
        super().build(folder)
        path = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
        run_tool(folder / "bin/spirit", "startproject", "forum", cwd=folder, env=path)
        with (folder / "forum/forum/settings/dev.py").open("a") as settings:
            settings.write((common.CONFIG / "spirit.txt").read_text())
        manage = partial(run_tool, folder / "bin/python", "manage.py", cwd=folder / "forum")
        common.write_config(
            "spirit-topics.txt", seed := folder / "seed.py", user=USERNAME, password=common.PASSWORD
        )
        manage("spiritinstall")
        manage("shell", "--command", f"exec(open({str(seed)!r}).read(), {{}})")
        manage("rebuild_index", "--noinput")


VERSIONS = {"0.14.3": SpiritProject(("django-spirit[files]==0.14.3",))}


class Post(Struct, frozen=True):
    topic: str
    author: str
    text: str


@dataclass(frozen=True)
class Spirit(common.RunningApp):
    database: Path
    log: Path

    @property
    def secrets(self) -> dict[str, str]:
        return {secret_variable("spirit", "password"): common.PASSWORD}

    def posts(self) -> tuple[Post, ...]:
        """Oldest first. A topic's opening text is its first post."""
        sql = """SELECT title, username, comment FROM spirit_comment_comment AS post
            JOIN spirit_topic_topic AS topic ON topic.id = topic_id
            JOIN auth_user ON auth_user.id = post.user_id ORDER BY post.id"""
        return tuple(Post(*row) for row in common.query(self.database, sql))

    def served(self) -> tuple[common.Served, ...]:
        return common.served_in(self.log)


@contextmanager
def spirit(home: Path, version: str | None = None, port: int | None = None) -> Iterator[Spirit]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    with common.django_site(home, port, installed, "forum", "/") as (port, database, log):
        yield Spirit(port, database, log)
