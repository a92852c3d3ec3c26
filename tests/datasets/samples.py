"""Stores of made-up runs whose traffic does, or does not, tell the workflows apart."""

import random
from itertools import product

from netgent.network.conditions import Condition
from netgent.states.run import Event, QoeSample
from tests.pcap.frames import START_NS, ethernet, udp
from tests.traces.samples import add_trace

DAY_NS = 86400 * 10**9
SIZES = {"chat": 500, "video": 620}


def traffic(seed, size, *, port=443, start_ns=START_NS, flows=12):
    chance, packets = random.Random(seed), []
    for number in range(flows):
        ends, time_ns = [("192.168.7.7", 30000 + number), ("203.0.113.9", port)], start_ns
        time_ns += number * 300 * 10**6
        for index in range(14):
            time_ns += chance.randrange(20 * 10**6)
            payload = b"z" * min(max(20, round(chance.gauss(size, 200))), 1400)
            packets.append((time_ns, ethernet(udp(*ends[:: -1 if index % 3 else 1], payload))))
    return sorted(packets)


def add_run(store, run_id, workflow, packets, **facts):
    start_s = packets[0][0] / 1e9
    result = {
        "events": (
            Event("state", "Home", start_s, start_s + 1.7),
            Event("state", "Watch", start_s + 1.7, start_s + 3.1),
        ),
        "qoe": tuple(
            QoeSample(start_s + second, "sample", "0", second, 3, 9, height, 9, 0, False)
            for second, height in ((1, 360), (2, 720))
        ),
    }
    return add_trace(store, run_id, packets, workflow=workflow, result=result, **facts)


def fill(store, sizes=SIZES, ports=(), seed=0, days=2):
    """One run for each workflow, version, condition and day."""
    cells = product(sizes, ("4.2", "4.10"), ("dsl", "fibre"), range(days))
    for number, (workflow, version, condition, day) in enumerate(cells):
        port, start_ns = dict(ports).get(workflow, 443), START_NS + day * DAY_NS
        packets = traffic(f"{seed} {number}", sizes[workflow], port=port, start_ns=start_ns)
        facts = {"app_version": version, "condition": Condition(name=condition)}
        add_run(store, f"run{number:02}", workflow, packets, **facts)
