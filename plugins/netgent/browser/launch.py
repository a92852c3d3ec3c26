"""A fresh browser for one run."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from netgent.browser.processes import watched
from netgent.errors import InputError, NetgentError
from netgent.network.scratch import scratch_folder
from netgent.workflow.file import BrowserSettings

if TYPE_CHECKING:
    from netgent.browser.tab import Tab

_BROWSERS = ("chromium", "google-chrome", "google-chrome-stable", "chromium-browser")
_DOCTOR = "`netgent doctor` says what is missing."
_NOWHERE = "http://127.0.0.1:1"
_FLAGS = (
    # Chromium's own calls home would be in the capture, and blocking their hosts breaks sign-ins.
    f"--gaia-url={_NOWHERE}",
    f"--component-updater=url-source={_NOWHERE}",
    f"--gcm-checkin-url={_NOWHERE}",
    "--no-proxy-server",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
)
_SILENCED_FEATURES = (
    "AutofillServerCommunication,NetworkTimeServiceQuerying,DnsOverHttpsUpgrade,"
    # The browser's own toolbar is made of web pages, which take a third of its start-up.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI"
)
_INHERITED = ("PATH", "HOME", "LANG", "TZ", "DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR")
# Chromium heeds only the last --disable-features, so ours are added to Playwright's.
_WRAPPER = """#!/bin/sh
echo $$ $PPID > "$TMPDIR/pid" || exit
for flag; do
    shift
    case $flag in
        --disable-features=*) flag="$flag,{features}" ;;
        --user-data-dir=*) flag="--user-data-dir=$TMPDIR/profile" ;;
    esac
    set -- "$@" "$flag"
done
exec {command} "$@"
"""


class Launch(Struct, frozen=True):
    settings: BrowserSettings
    enter: Sequence[str] = ()
    """Put before the browser's command, to run it inside a network."""
    trusted_keys: Sequence[str] = ()
    """The SHA-256 of each public key whose certificate needs no authority."""
    login: Path | None = None
    net_log: Path | None = None
    tls_keys: Path | None = None
    har: Path | None = None
    """Where the browser is to write each of these."""


def find_browser(executable: str | None = None) -> Path:
    names = (os.path.expanduser(executable),) if executable else _BROWSERS  # noqa: PTH111
    found = [Path(path) for path in map(shutil.which, names) if path]
    if not executable:
        # Ubuntu's Chromium is a snap, which cannot enter a run's network.
        found = [path for path in found if not _is_snap(path)]
        found += sorted(Path.home().glob(".cache/ms-playwright/chromium-*/chrome-linux*/chrome"))[
            ::-1
        ]
    if found:
        return found[0]
    if executable:
        raise InputError(f'There is no browser at "{executable}". Correct `browser: executable:`.')
    raise InputError("No Chromium or Chrome is installed. `netgent doctor` says how to get one.")


def _is_snap(path: Path) -> bool:
    with path.open("rb") as file:
        return path.resolve().name == "snap" or b"/snap/bin/" in file.read(4096)


@contextmanager
def fresh_browser(launch: Launch) -> "Iterator[Tab]":
    from playwright.sync_api import Error

    from netgent.browser.driver import driver, retire_driver
    from netgent.browser.tab import Tab

    settings = launch.settings
    command = shlex.join([*launch.enter, str(find_browser(settings.executable))])
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    flags = list(_FLAGS)
    if launch.trusted_keys:
        flags.append(f"--ignore-certificate-errors-spki-list={','.join(launch.trusted_keys)}")
    if launch.net_log:
        flags += [f"--log-net-log={launch.net_log}", f"--net-log-max-size-mb={2**31 - 1}"]
    if launch.tls_keys:
        flags.append(f"--ssl-key-log-file={launch.tls_keys}")
    with ExitStack() as stack:
        folder = stack.enter_context(scratch_folder())
        environment["TMPDIR"] = str(folder)
        wrapper, pid_file = folder / "browser", folder / "pid"
        wrapper.write_text(_WRAPPER.format(features=_SILENCED_FEATURES, command=command))
        wrapper.chmod(0o700)
        if settings.headed and "DISPLAY" not in environment:
            environment["DISPLAY"] = stack.enter_context(_virtual_display(*settings.viewport))
        try:
            playwright = stack.enter_context(driver())
        except Exception as error:  # Playwright raises a bare one.
            raise NetgentError(f"Playwright's driver did not start: {error}. {_DOCTOR}") from None
        try:
            browser = playwright.chromium.launch(
                executable_path=wrapper,
                headless=not settings.headed,
                args=flags,
                env=dict(environment),
                chromium_sandbox=os.geteuid() != 0,
                handle_sigint=False,
            )
        except Error as error:
            said = [line for line in error.message.splitlines() if "[err]" in line]
            # One that was killed, as for want of memory, may well start the next time.
            if "signal=SIGKILL" in error.message:
                raise NetgentError("The browser was killed as it started.") from None
            raise (InputError if "<launched>" in error.message else NetgentError)(
                f"The browser did not start: {(said or [error.message])[0].strip()[:300]}\n"
                f"  {_DOCTOR}"
            ) from None
        try:
            process = stack.enter_context(watched(*map(int, pid_file.read_text().split())))
        except FileNotFoundError:
            raise NetgentError("The browser died as it started.") from None

        @stack.callback
        def close() -> None:
            try:
                browser.close()
            except Error:
                retire_driver()

        width, height = settings.viewport
        try:
            context = browser.new_context(
                viewport={"width": width, "height": height},
                locale=settings.locale,
                storage_state=launch.login,
                record_har_path=launch.har,
                record_har_content="omit" if launch.har else None,
            )
            tab = Tab(context, browser.version, settings.viewport, process.kill)
        except Error as error:
            said_first = error.message.splitlines()[0]
            raise NetgentError(f"The browser died as it started: {said_first}") from None
        yield tab
        if launch.har:
            with suppress(Error):
                context.close()


@contextmanager
def _virtual_display(width: int, height: int) -> Iterator[str]:
    if not shutil.which("Xvfb"):
        raise InputError("A headed browser needs a display. Set DISPLAY, or: apt install xvfb")
    screen = f"{width + 100}x{height + 200}x24"
    command = ["setpriv", "--pdeathsig=TERM", "Xvfb", "-displayfd", "1", "-screen", "0", screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().decode().strip()}"
        finally:
            server.terminate()
