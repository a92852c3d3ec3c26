"""What a manifest says of a run's link and its capture."""

from typing import Literal

from msgspec import Struct

from netgent.network.conditions import Condition

LinkKind = Literal["kernel", "rootless", "namespace"]
"""`kernel` routes packets end to end, `rootless` terminates TCP, `namespace` is the user's own."""

Payloads = Literal["encrypted", "all", "headers"]
"""`encrypted` keeps DNS, handshakes and ciphertext, and cuts the rest to its headers."""


class Passage(Struct, frozen=True):
    """What one direction of the link did during one step of its condition."""

    offered: int
    lost: int
    overflowed: int
    """Packets that found the queue full."""
    delay_ms: float | None
    """The mean time from leaving the queue to delivery, by the clock."""
    late_ms: float | None
    """How much of that was not planned."""
    jitter_ms: float | None
    rate_bps: float | None
    """The rate of delivery while packets were queued; None if none ever were."""
    backlogged_s: float


class MeasuredStep(Struct, frozen=True):
    start_s: float
    down: Passage
    up: Passage


class Link(Struct, frozen=True, kw_only=True):
    kind: LinkKind
    asked: Condition
    got: tuple[MeasuredStep, ...] = ()
    """One entry for each step of the condition that the run lasted into."""
    unasked_drops: int = 0
    """Packets that the emulator was too slow to take."""
    cross_bytes: int = 0
    """What the link carried for the cross traffic, both ways. `got` counts it too."""
    outside: bool = False
    mtu: int = 1500
    seed: int = 0
    failure: str | None = None
    """Set if a part of the link died during the run."""


class CaptureSummary(Struct, frozen=True, kw_only=True):
    payloads: Payloads
    packets: int
    bytes: int
    """The sum of the frames' lengths on the wire."""
    cut_packets: int
    kernel_drops: int
    largest_frame: int
    first_s: float | None
    last_s: float | None
    started_s: float
    stopped_s: float
    runnable_per_core: float
    """The mean number of the machine's threads that ran or waited to run, for each core."""
    frozen_s: float
    """For how long the recorder itself was kept from running."""
