"""Isso, a comment server, under a blog post."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from msgspec import Struct

from netgent.errors import NetgentError
from netgent.lab.apps import common
from netgent.lab.installs import PythonPackages
from netgent.lab.processes import LOOPBACK, free_port

POST_PATH = "/demo/post.html"


class IssoWithPost(PythonPackages):
    def build(self, folder: Path) -> None:
        super().build(folder)
        # Isso serves its package's demo folder, which puts the post and the API on one origin.
        post = next(folder.glob("lib/*/site-packages/isso")) / POST_PATH.lstrip("/")
        post.parent.mkdir(exist_ok=True)
        shutil.copy(common.PAGES / "isso.html", post)


VERSIONS = {
    "0.12.6.2": IssoWithPost(("isso==0.12.6.2", "werkzeug<2.1", "setuptools<80")),
    "0.14.0": IssoWithPost(("isso==0.14.0", "setuptools<80")),
}


class Comment(Struct, frozen=True):
    id: int
    parent: int | None
    text: str
    author: str | None
    email: str | None
    likes: int
    dislikes: int


@dataclass(frozen=True)
class Isso(common.RunningApp):
    database: Path

    @property
    def start_url(self) -> str:
        return self.url + POST_PATH

    def comments(self) -> tuple[Comment, ...]:
        sql = f"SELECT {', '.join(Comment.__struct_fields__)} FROM comments ORDER BY id"
        return tuple(Comment(*row) for row in common.query(self.database, sql))

    def add_comment(self, text: str, author: str) -> None:
        """Posts as someone else, so that there is a comment to reply to or vote on."""
        body = json.dumps({"text": text, "author": author, "title": "Post"})
        # Isso refuses a vote from the network that the comment came from.
        elsewhere = ("127.9.9.9", 0)
        with closing(HTTPConnection(LOOPBACK, self.port, 30, elsewhere)) as server:
            server.request(
                "POST", f"/new?uri={POST_PATH}", body, {"Content-Type": "application/json"}
            )
            if (response := server.getresponse()).status >= 400:
                raise NetgentError(f"Isso refused the comment: {response.read().decode()}")


@contextmanager
def isso(home: Path, version: str | None = None, port: int | None = None) -> Iterator[Isso]:
    installed = VERSIONS[common.choose_version(VERSIONS, version)].folder()
    command = [str(installed / "bin/isso"), "-c", "isso.cfg", "run"]
    with common.scratch_folder() as folder:
        app = Isso(port or free_port(), folder / "comments.db")
        config = (common.CONFIG / "isso.cfg").read_text().format(url=app.url)
        (folder / "isso.cfg").write_text(config)
        with common.own_server(home, app.port, command, folder, POST_PATH):
            yield app
