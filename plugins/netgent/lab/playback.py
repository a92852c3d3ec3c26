"""What a page's video element tells the server, which is the proof that it played."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct


class Heartbeat(Struct, frozen=True):
    """Sent once a second while playing, and on each start, pause, seek and change of volume."""

    time_s: float
    position_s: float
    playing: bool
    muted: bool = False
    volume: float = 1
    rate: float = 1
    height: int = 0
    ended: bool = False
    fullscreen: bool = False
    subtitles: bool = False
    page: str = ""


def played_s(heartbeats: Sequence[Heartbeat], from_s: float = 0) -> float:
    """Seconds of video that played at or after the position `from_s`. Seeks do not count."""
    return sum(
        later.position_s - earlier.position_s
        for earlier, later in pairwise(heartbeats)
        if earlier.playing
        and earlier.position_s >= from_s
        and 0
        < (later.position_s - earlier.position_s) / later.rate
        < later.time_s - earlier.time_s + 1
    )
