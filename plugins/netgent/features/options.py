"""What is asked of an extraction, and what it reports."""

from msgspec import Struct


class Options(Struct, frozen=True, kw_only=True):
    handshakes: bool = True
    fields: tuple[str, ...] = ()
    """Further Wireshark fields, read from each flow's first packets."""
    fields_port: int | None = None
    """If set, only from the flows that have this port at one end."""
    window_ms: int | None = None
    local_addresses: tuple[str, ...] = ()
    """Packets to these go down, whoever began their flow."""
    group_packets: int = 400_000
    """How many packets are worked on at once."""


class Reading(Struct, frozen=True):
    """What was found in a capture, and what was left out."""

    packets: int
    bytes: int
    flows: int
    left_out: dict[str, int]
    damage: str | None
