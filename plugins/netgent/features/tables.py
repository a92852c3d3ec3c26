"""Turns an extraction's arrays into tables."""

import socket
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from netgent.features import handshakes, sequences
from netgent.features.answers import read_fields, values_of
from netgent.features.columns import FLOW_STATISTICS, FLOW_TIMES, SEQUENCES, WINDOW_STATISTICS
from netgent.features.handshake_table import handshake_table
from netgent.features.measuring import Extraction
from netgent.pcap.arrays import Array

_MEASURED = (*FLOW_TIMES, *FLOW_STATISTICS, "ppi_length", *SEQUENCES)
_ENDS = ("src", "dst")
_TEXTS = ("ip", "mac", "oui")


def flow_schema(fields: tuple[str, ...] = ()) -> pl.Schema:
    kinds: dict[str, pl.DataType] = {"id": pl.Int64()}
    for end in _ENDS:
        kinds |= {f"{end}_{name}": pl.String() for name in _TEXTS} | {f"{end}_port": pl.Int64()}
    for name in ("protocol", "ip_version", "vlan_id", *_MEASURED):
        kinds[name] = pl.Float64() if "_mean_" in name or "_stddev_" in name else pl.Int64()
    for name in SEQUENCES:
        kinds[name] = pl.Array(pl.Int8 if name == "ppi_directions" else pl.Int32, sequences.LENGTH)
    kinds |= dict.fromkeys(handshakes.COLUMNS, pl.String())
    return pl.Schema(kinds | dict.fromkeys(fields, pl.List(pl.String)))


def flow_tables(extraction: Extraction, first_id: int = 0) -> Iterator[pl.DataFrame]:
    """The flow table in pieces, in the order of the flows' first packets."""
    schema = flow_schema(extraction.options.fields)
    dissected: list[pl.DataFrame] = []
    for piece in extraction.pieces():
        addresses, macs, ports = (piece.pop(name) for name in ("addresses", "macs", "ports"))
        table = pl.DataFrame(piece).with_row_index("id", first_id)
        for index, end in enumerate(_ENDS):
            mac = _mac_texts(macs[:, index])
            table = table.with_columns(
                _address_texts(addresses[:, index], piece["ip_version"]).alias(f"{end}_ip"),
                mac.alias(f"{end}_mac"),
                mac.str.head(8).alias(f"{end}_oui"),
                pl.Series(f"{end}_port", ports[:, index].astype(np.int64)),
            )
        if not dissected:  # Only now, so that less is left to do once tshark has ended.
            dissected.append(handshake_table(extraction.handshakes))
            dissected += [_field_table(extraction, schema)] if extraction.options.fields else []
        for other in dissected:
            table = table.join(other, "position", "left", maintain_order="left")
        first_id += len(table)
        yield table.select(schema.names()).cast(schema)


def flow_table(extraction: Extraction) -> pl.DataFrame:
    empty = pl.DataFrame(schema=flow_schema(extraction.options.fields))
    return pl.concat([empty, *flow_tables(extraction)])


def window_table(extraction: Extraction) -> pl.DataFrame:
    assert extraction.windows
    return pl.DataFrame(extraction.windows.columns()).select(
        "window", "start_ms", *WINDOW_STATISTICS
    )


def _field_table(extraction: Extraction, schema: pl.Schema) -> pl.DataFrame:
    """Each field's distinct values, in the order in which they came."""
    names = extraction.options.fields
    kinds = {"position": pl.Int64(), **{name: schema[name] for name in names}}
    tables = [pl.DataFrame(schema=kinds)]
    for flows, printed in extraction.fields.batches():
        found: dict[int, list[dict[str, None]]] = defaultdict(lambda: [{} for _ in names])
        for flow, fields in zip(flows.data, read_fields(printed, len(flows)), strict=True):
            for name, values in zip(names, found[flow], strict=True):
                values.update(dict.fromkeys(values_of(fields, name)))
        rows = [(flow, *map(list, values)) for flow, values in found.items()]
        tables.append(pl.DataFrame(rows, kinds, orient="row"))
    return pl.concat(tables)


def _address_texts(halves: Array, versions: Array) -> pl.Series:
    low = pl.col("low")
    octets = [low // (1 << shift) % 256 for shift in (24, 16, 8, 0)]
    texts = pl.DataFrame({"low": halves[:, 1]}).select(pl.concat_str(octets, separator="."))
    rows = np.flatnonzero(versions == 6)
    packed = halves[rows].astype(">u8").view("V16").ravel().tolist()
    long = [socket.inet_ntop(socket.AF_INET6, address) for address in packed]
    return texts.to_series().scatter(rows, pl.Series(long, dtype=pl.String))


def _mac_texts(macs: Array) -> pl.Series:
    text = macs.tobytes().hex(":")
    return pl.Series([text[start : start + 17] for start in range(0, len(text), 18)])
