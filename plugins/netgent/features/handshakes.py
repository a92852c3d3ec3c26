"""The fields to ask Wireshark for, and what they say of a flow's handshake."""

from netgent.features.wireshark import Fields

COLUMNS = (
    "requested_server_name",
    "client_alpn",
    "server_alpn",
    "tls_version",
    "quic_version",
    "ja3",
    "ja3s",
)
_HELLO_FIELDS = (
    "type",
    "version",
    "extensions_server_name",
    "extensions_alpn_str",
    "extensions.supported_version",
    "ja3",
    "ja3s",
)
OPTIONS = (
    *(f"-e{layer}.handshake.{field}" for layer in ("tls", "dtls") for field in _HELLO_FIELDS),
    *("-equic.version", "-egquic.version", "-egquic.tag.sni"),
    *("-d", "tcp.port==1-65535,tls", "-o", "tcp.reassemble_out_of_order:TRUE"),
)
_VERSIONS = {
    0x0300: "SSL 3.0",
    **{0x0301 + minor: f"TLS 1.{minor}" for minor in range(4)},
    **{0xFEFF - minor: f"DTLS 1.{minor}" for minor in (0, 2, 3)},
}
_CLIENT_HELLO, _SERVER_HELLO = "1", "2"


def read_handshake(fields: Fields) -> dict[str, str]:
    prefix = "dtls_handshake_" if "dtls_handshake_type" in fields else "tls_handshake_"
    types, alpn = fields.get(prefix + "type", ()), fields.get(prefix + "extensions_alpn_str")
    values = {
        "requested_server_name": fields.get(prefix + "extensions_server_name")
        or fields.get("gquic_tag_sni"),
        "quic_version": fields.get("quic_version") or fields.get("gquic_version"),
        "ja3": fields.get(prefix + "ja3"),
        "ja3s": fields.get(prefix + "ja3s"),
    }
    found = {name: value[0] for name, value in values.items() if value}
    if alpn:
        found["client_alpn" if _CLIENT_HELLO in types else "server_alpn"] = ",".join(alpn)
    chosen = fields.get(prefix + "extensions_supported_version") or fields.get(prefix + "version")
    if chosen and _SERVER_HELLO in types:
        found["tls_version"] = _VERSIONS.get(int(chosen[0], 0), chosen[0])
    return found
