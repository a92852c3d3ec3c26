"""What to ask Wireshark about a handshake."""

from netgent.features.wireshark import Column, Query

COLUMNS = (
    "requested_server_name",
    "client_alpn",
    "server_alpn",
    "tls_version",
    "quic_version",
    "ja3",
    "ja3s",
)


def _hello(field: str, *, every: bool = False) -> Column:
    return Column((f"tls.handshake.{field}", f"dtls.handshake.{field}"), every)


ASKED = {
    "types": _hello("type", every=True),
    "version": _hello("version"),
    "name": _hello("extensions_server_name"),
    "alpn": _hello("extensions_alpn_str", every=True),
    "supported_version": _hello("extensions.supported_version"),
    "ja3": _hello("ja3"),
    "ja3s": _hello("ja3s"),
    "quic_version": Column(("quic.version",)),
    "gquic_version": Column(("gquic.version",)),
    "gquic_name": Column(("gquic.tag.sni",)),
}
QUERY = Query(
    tuple(ASKED.values()),
    ("-d", "tcp.port==1-65535,tls", "-o", "tcp.reassemble_out_of_order:TRUE"),
    brief=True,
)
