"""Each flow's first packets, as CESNET DataZoo's per-packet information (PPI) has them."""

import numpy as np

from netgent.features.flows import Flows
from netgent.features.segments import gaps, heads, places
from netgent.pcap.arrays import Array

LENGTH = 30


def packet_sequences(flows: Flows) -> dict[str, Array]:
    rows, flow = flows.head
    sequence, fresh = flows.group.column("sequence", rows), np.ones(len(rows), bool)
    for way in (flows.reply[rows], ~flows.reply[rows]):
        mine = np.flatnonzero(way & flows.tcp[flow])
        fresh[mine] = _advancing(sequence[mine], flow[mine])
    rows, flow = rows[fresh], flow[fresh]
    place = places(flow)
    rows, flow, place = (values[place < LENGTH] for values in (rows, flow, place))
    columns = {"ppi_length": np.bincount(flow, minlength=len(flows))}
    for name, kind, values in (
        ("ppi_sizes", np.int32, flows.group.column("payload", rows)),
        ("ppi_directions", np.int8, np.where(flows.reply[rows], -1, 1)),
        ("ppi_gaps_ms", np.int32, gaps(flows.time_ms[rows], place == 0)),
    ):
        columns[name] = np.zeros((len(flows), LENGTH), kind)
        columns[name][flow, place] = values
    return columns


def _advancing(sequence: Array, flow: Array) -> Array:
    """Marks the segments whose number is above all earlier ones of their flow."""
    first = sequence[np.arange(len(flow)) - places(flow)]
    # The difference wraps as TCP's numbers do, and the flow in the high bits restarts the maximum.
    return heads(np.maximum.accumulate((flow << 33) + (sequence - first).view(np.int32)))
