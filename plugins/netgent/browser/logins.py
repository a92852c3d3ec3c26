"""Saved logins: the cookies and storage of a browser in which a person signed in."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.workflow.values import digest

_SHORTEST_TOKEN = 12


class _Entry(Struct):
    value: str


class _Origin(Struct, rename="camel"):
    local_storage: list[_Entry] = []


class _Login(Struct):
    cookies: list[_Entry]
    origins: list[_Origin]


def login_path(home: Path, app: str, origin: str, account: str) -> Path:
    return home / "logins" / f"{digest([app, origin, account])[:24]}.json"


def login_values(path: Path) -> list[str]:
    """What in a saved login could be a token, and so must be masked like any secret."""
    if not path.exists():
        return []
    try:
        login = msgspec.json.decode(path.read_bytes(), type=_Login)
    except msgspec.DecodeError:
        raise InputError(f"The saved login {path} is damaged. Run `netgent login` again.") from None
    entries = login.cookies + [entry for origin in login.origins for entry in origin.local_storage]
    return [entry.value for entry in entries if _SHORTEST_TOKEN <= len(entry.value) <= 4096]


def save_login(path: Path, state: object) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.touch(0o600)
    draft.write_bytes(msgspec.json.encode(state))
    draft.replace(path)
