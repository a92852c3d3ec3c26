"""What the server saw each browser do."""

from msgspec import Struct

from netgent.lab.playback import Heartbeat, played_s


class Opening(Struct, frozen=True):
    """A video's page was opened."""

    video: int
    section: str | None
    """The section that was listed last."""
    rank: int | None
    """The video's place in that list, from 1. None if it was not in it."""


class Segment(Struct, frozen=True):
    video: int
    rendition: str
    start_s: float


class Visit(Struct, frozen=True):
    """One browser's session."""

    start_s: float
    pages: tuple[str, ...] = ()
    sign_ins: tuple[bool, ...] = ()
    """Whether each attempt was accepted."""
    email: str | None = None
    profile: str | None = None
    pin_asked: bool = False
    pin_attempts: tuple[bool, ...] = ()
    consent: str | None = None
    """`accepted` or `rejected`."""
    openings: tuple[Opening, ...] = ()
    segments: tuple[Segment, ...] = ()
    heartbeats: tuple[Heartbeat, ...] = ()

    def played_s(self, from_s: float = 0) -> float:
        return played_s(self.heartbeats, from_s)
