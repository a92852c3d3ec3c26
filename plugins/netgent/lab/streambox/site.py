"""Starts the streaming site, and lets its owner change it and ask what happened."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from netgent.lab.certificates import write_certificate
from netgent.lab.processes import LOOPBACK
from netgent.lab.serving import serving
from netgent.lab.sites import LabSite, announced
from netgent.lab.streambox.pages import PASSWORD, PIN, Pages
from netgent.lab.streambox.state import Behaviour, Look, Mode, PinMode, SiteState
from netgent.lab.streambox.visits import Visit
from netgent.settings import secret_variable

APP = "streambox"
HOST = "streambox.test"


@dataclass(frozen=True)
class Streambox:
    address: LabSite
    _state: SiteState

    @property
    def url(self) -> str:
        """Where runs of the same home reach it."""
        return f"{self._scheme}://{HOST}"

    @property
    def start_url(self) -> str:
        return f"{self.url}/"

    @property
    def local_url(self) -> str:
        return f"{self._scheme}://{LOOPBACK}:{self.address.local_port}"

    @property
    def secrets(self) -> dict[str, str]:
        """The environment variables that hold the password and the PIN."""
        return {secret_variable(APP, "password"): PASSWORD, secret_variable(APP, "pin"): PIN}

    def switch(
        self, *, pin: PinMode | None = None, banner: Mode | None = None, look: Look | None = None
    ) -> None:
        now = self._state.behaviour
        self._state.behaviour = Behaviour(pin or now.pin, banner or now.banner, look or now.look)

    def visits(self) -> tuple[Visit, ...]:
        """Every session so far, oldest first."""
        return tuple(session.visit for session in list(self._state.sessions.values()))

    @property
    def _scheme(self) -> str:
        return "https" if self.address.spki else "http"


@contextmanager
def streambox(
    home: Path,
    *,
    pin: PinMode = "random",
    banner: Mode = "random",
    look: Look = "classic",
    tls: bool = True,
    seed: int = 0,
    port: int | None = None,
) -> Iterator[Streambox]:
    """Serves the site on loopback, and announces it to the runs whose NETGENT_HOME is `home`."""
    state = SiteState(Behaviour(pin, banner, look), seed)
    with tempfile.TemporaryDirectory() as folder:
        pem = Path(folder) / "site.pem" if tls else None
        spki = write_certificate(HOST, pem) if pem else None
        with serving(Pages(state).app(), port, pem) as local_port:
            address = LabSite(HOST, 443 if tls else 80, local_port, spki)
            with announced(address, home):
                yield Streambox(address, state)
