"""What Wireshark's answers say of each flow's handshake."""

import polars as pl

from netgent.features import answers
from netgent.features.dissection import Dissection
from netgent.features.handshakes import ASKED, COLUMNS
from netgent.features.wireshark import Column

_VERSIONS = {
    0x0300: "SSL 3.0",
    **{0x0301 + minor: f"TLS 1.{minor}" for minor in range(4)},
    **{0xFEFF - minor: f"DTLS 1.{minor}" for minor in (0, 2, 3)},
}
_CLIENT_HELLO, _SERVER_HELLO = "1", "2"


def handshake_table(dissection: Dissection) -> pl.DataFrame:
    """For each flow, by its `position`, the first value of each column."""
    schema = pl.Schema({"position": pl.Int64(), **dict.fromkeys(COLUMNS, pl.Categorical())})
    tables = [pl.DataFrame(schema=schema)]
    for flows, printed in dissection.batches():
        read = _summarised if answers.is_summary(printed) else _detailed
        packets = _meanings(read(printed, len(flows))).with_columns(position=pl.Series(flows))
        firsts = packets.group_by("position").agg(pl.col(COLUMNS).drop_nulls().first())
        tables.append(firsts.cast(schema))
    return pl.concat(tables)


def _summarised(printed: bytes, packets: int) -> pl.DataFrame:
    lines = pl.Series([printed.decode()]).str.split("\n").explode()
    cells = lines.filter(lines.str.starts_with(answers.CELL_START))[len(ASKED) :]  # After titles.
    answers.check_count(len(cells) // len(ASKED), packets)
    cells = cells.str.strip_prefix(answers.CELL_START).str.strip_suffix(answers.CELL_END)
    return pl.DataFrame({name: cells.gather_every(len(ASKED), n) for n, name in enumerate(ASKED)})


def _detailed(printed: bytes, packets: int) -> pl.DataFrame:
    def cell(fields: answers.Fields, column: Column) -> str:
        values = [value for name in column.fields for value in answers.values_of(fields, name)]
        return ",".join(values if column.every else values[:1])

    rows = answers.read_fields(printed, packets)
    return pl.DataFrame({name: [cell(row, ASKED[name]) for row in rows] for name in ASKED})


def _meanings(cells: pl.DataFrame) -> pl.DataFrame:
    """From a row of `ASKED` for each packet to one of `COLUMNS`."""
    cells = cells.select(pl.when(pl.all() != "").then(pl.all()).name.keep())
    client, server = (
        pl.col("types").str.split(",").list.contains(kind)
        for kind in (_CLIENT_HELLO, _SERVER_HELLO)
    )
    chosen = cells["supported_version"].fill_null(cells["version"])
    names = {code: _VERSIONS.get(int(code, 0), code) for code in chosen.drop_nulls().unique()}
    return cells.select(
        "ja3",
        "ja3s",
        requested_server_name=pl.coalesce("name", "gquic_name"),
        client_alpn=pl.when(client).then("alpn"),
        server_alpn=pl.when(client).then(None).otherwise("alpn"),
        tls_version=pl.when(server).then(chosen.replace(names)),
        quic_version=pl.coalesce("quic_version", "gquic_version"),
    )
