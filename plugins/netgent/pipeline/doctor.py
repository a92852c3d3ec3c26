"""Tries out what runs need, and says how to get what is missing."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from netgent.browser.launch import Launch, find_browser, fresh_browser
from netgent.errors import InputError, NetgentError
from netgent.network.capture import packet_capture
from netgent.network.conditions import parse_condition
from netgent.network.isolation import isolated_network
from netgent.network.kernel import tool_environment
from netgent.settings import Settings
from netgent.traces.store import open_store
from netgent.workflow.file import BrowserSettings

# For each program: its Debian package, and what does not work without it.
_REQUIRED = {
    "ip": ("iproute2", "runs"),
    "nft": ("nftables", "runs"),
    "unshare": ("util-linux", "runs"),
    "tshark": ("tshark", "server names in flow tables"),
}
_OPTIONAL = {
    "slirp4netns": ("slirp4netns", "runs by users other than root"),
    "Xvfb": ("xvfb", "headed browsers on a machine with no display"),
    "ffmpeg": ("ffmpeg", "the lab and the demo"),
}


class Finding(Struct, frozen=True):
    subject: str
    ok: bool
    detail: str
    required: bool


def examine(settings: Settings) -> Iterator[Finding]:
    for program, (package, use) in (_REQUIRED | _OPTIONAL).items():
        yield _try(program, partial(_program, program, package, use), program in _REQUIRED)
    yield _try("browser", _browser)
    yield _try("network", _network)
    yield _try("store", partial(_store, settings))


def _try(subject: str, attempt: Callable[[], str], required: bool = True) -> Finding:
    try:
        return Finding(subject, True, attempt(), required)
    except NetgentError as error:
        return Finding(subject, False, str(error), required)


def _program(name: str, package: str, use: str) -> str:
    if path := shutil.which(name, path=tool_environment()["PATH"]):
        return path
    raise InputError(f"Needed for {use}. Install it: sudo apt-get install {package}")


def _browser() -> str:
    path = find_browser()
    answer = subprocess.run([path, "--version"], capture_output=True, text=True, timeout=60)
    try:
        with fresh_browser(Launch(BrowserSettings())):
            return f"{answer.stdout.strip()} at {path}"
    except NetgentError as error:
        raise InputError(
            f"{path} does not start: {error} {answer.stderr.strip()}\n"
            "Run scripts/setup. Playwright also needs the package libatomic1."
        ) from error


def _network() -> str:
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            isolated_network(parse_condition("dsl"), outside=False) as network,
            packet_capture(network, Path(folder, "test.pcapng")),
        ):
            return f"a shaped, captured link works ({network.link.kind})"
    except InputError as error:
        raise InputError(
            f"{str(error).splitlines()[0]}\nRun as root, or allow user namespaces. On Ubuntu: "
            "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
        ) from error


def _store(settings: Settings) -> str:
    store = open_store(settings.store)
    store.check()
    return f"{store.root} can be written to"
