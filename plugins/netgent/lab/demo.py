"""The demo's site and campaign, and what that site's server must have seen."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from netgent.errors import NetgentError
from netgent.lab.streambox.site import Streambox, streambox
from netgent.lab.streambox.visits import Visit

CAMPAIGN = "demo"
INCLUDE = Path(__file__).with_name("demo_include")
WATCHING = "sports-replay"
_MARK_S = 295
_WATCHED_S = 8


def demo_site(home: Path) -> AbstractContextManager[Streambox]:
    return streambox(home, pin="by-profile")


def confirm(visits: Sequence[Visit], runs: Sequence[tuple[float, float]]) -> str:
    """`runs` are the start and end of each valid trace of `WATCHING`. Raises unless all did."""
    watched = [
        visit
        for visit in visits
        if _watched(visit) and any(start_s <= visit.start_s <= end_s for start_s, end_s in runs)
    ]
    with_pin = sum(any(visit.pin_attempts) for visit in watched)
    said = (
        f"{len(watched)} of {len(runs)} runs signed in, opened the first video in Sports and "
        f"played it from five minutes: {with_pin} with the PIN, {len(watched) - with_pin} without."
    )
    if len(watched) != len(runs) or not 0 < with_pin < len(watched):
        raise NetgentError(f"The site's server does not confirm the traces. By its record, {said}")
    return f"The site's server confirms that {said}"


def _watched(visit: Visit) -> bool:
    opened = [(opening.section, opening.rank) for opening in visit.openings]
    return opened == [("sports", 1)] and visit.played_s(_MARK_S) >= _WATCHED_S
