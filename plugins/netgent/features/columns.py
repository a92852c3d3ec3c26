"""The columns of the flow and window tables, and which of them a model may see."""

from netgent.features.statistics import DIRECTIONS
from netgent.pcap.packets import FLAGS

FORMAT = 1
"""Raised whenever a column changes its meaning, so that stored tables are made again."""
FILE_TAGS = {"netgent.format": str(FORMAT)}

_SPREAD = ("min", "mean", "stddev", "max")
_MEASURES = (
    "duration_ms",
    "packets",
    "bytes",
    *(f"{statistic}_{measure}" for measure in ("ps", "piat_ms") for statistic in _SPREAD),
    *(f"{flag}_packets" for flag in FLAGS),
)
FLOW_TIMES = tuple(f"{way}_{end}_seen_ms" for way in DIRECTIONS for end in ("first", "last"))
FLOW_STATISTICS = tuple(f"{way}_{measure}" for way in DIRECTIONS for measure in _MEASURES)
SEQUENCES = ("ppi_sizes", "ppi_directions", "ppi_gaps_ms")

WINDOW_STATISTICS = (
    *(
        f"{way}_{measure}"
        for way in ("down", "up")
        for measure in ("bps", "recent_bps", "packets", "bytes", "bursts", "largest_burst_bytes")
    ),
    "active_flows",
)

INPUTS = {
    "flows": ("protocol", *FLOW_STATISTICS, "ppi_length", *SEQUENCES),
    "windows": WINDOW_STATISTICS,
}
"""The shape of the traffic: what a model sees unless it is given more."""

METADATA: dict[str, dict[str, tuple[str, ...]]] = {
    "flows": {
        "addresses": ("src_ip", "dst_ip", "src_mac", "dst_mac", "vlan_id"),
        "ports": ("src_port", "dst_port"),
        "names": ("requested_server_name", "host"),
        "handshake": ("client_alpn", "server_alpn", "tls_version", "quic_version", "ja3", "ja3s"),
        "times": ("bidirectional_first_seen_ms", "bidirectional_last_seen_ms"),
    },
    "windows": {"times": ("start_ms", "window")},
}
"""What can give a class away without telling anything of its traffic."""
