"""Traces made without a browser, stored as a real run's would be."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from netgent.network.capture import Capture
from netgent.network.link import CaptureSummary, Link
from netgent.states.run import Event, Outcome, RunResult
from netgent.traces.manifest import RunFacts
from netgent.traces.recording import Recording, store_traces
from tests.pcap.frames import CLIENT, SERVER, START_NS, ethernet, pcapng, timed, udp

START_S = START_NS / 1e9
PACKETS = timed([ethernet(udp(CLIENT, SERVER, bytes(size))) for size in range(100, 110)], 100)


def summary_of(packets):
    first_s, last_s = packets[0][0] / 1e9, packets[-1][0] / 1e9
    return CaptureSummary(
        payloads="all",
        packets=len(packets),
        bytes=sum(len(frame) for _, frame in packets),
        cut_packets=0,
        kernel_drops=0,
        largest_frame=max(len(frame) for _, frame in packets),
        first_s=first_s,
        last_s=last_s,
        started_s=first_s,
        stopped_s=last_s,
        runnable_per_core=0.5,
        frozen_s=0,
    )


def add_trace(store, run_id="run", packets=PACKETS, *, result=(), summary=(), link=(), **facts):
    """`result`, `summary` and `link` change fields of a good run's."""
    facts = RunFacts(**{"run_id": run_id, "app": "app", "workflow": "flow"} | facts)
    good = summary_of(packets)
    ran = RunResult(
        outcome=Outcome.COMPLETED,
        reason="",
        start_s=good.first_s,
        end_s=good.last_s,
        path=("Home",),
        events=(Event("state", "Home", good.first_s, good.last_s),),
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "capture")).write_bytes(pcapng(packets, digits=9))
        recording = Recording(
            facts,
            replace(ran, **dict(result)),
            replace(Link(kind="kernel", asked=facts.condition), **dict(link)),
            Capture(path, replace(good, **dict(summary))),
        )
        return store_traces(store, [recording])[0]
