import pytest
from msgspec.structs import replace

from netgent.network.conditions import Condition, parse_condition
from netgent.network.link import MeasuredStep, Passage
from netgent.states.run import Outcome, QoeSample
from netgent.traces.store import DirectoryStore
from tests.traces.samples import START_S, add_trace

ASKED = parse_condition("down=8Mbit,rtt=40ms,loss=1%")
GOOD = Passage(10000, 100, 0, 20.1, 0.1, 0.1, 7.99e6, 5)


def shaped(**down):
    got = (MeasuredStep(START_S, replace(GOOD, **down), GOOD),)
    return {"condition": ASKED, "link": {"got": got}}


def watched(*positions_s):
    samples = [
        QoeSample(START_S + second, "sample", "0", position_s, 9, 640, 360, 0, 0, False)
        for second, position_s in enumerate(positions_s)
    ]
    return {"watched_s": 5, "result": {"qoe": tuple(samples)}}


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({}, None),
        (shaped(), None),
        (watched(0, 1, 2, 3, 4, 5), None),
        ({"result": {"outcome": Outcome.DRIFTED}}, "outcome"),
        ({"summary": {"kernel_drops": 1}}, "drops"),
        ({"summary": {"largest_frame": 9000}}, "frame size"),
        ({"summary": {"packets": 11}}, "parses"),
        ({"summary": {"started_s": START_S + 0.5}}, "coverage"),
        ({"summary": {"stopped_s": START_S + 0.5}}, "coverage"),
        ({"summary": {"first_s": None}}, "coverage"),
        ({"summary": {"runnable_per_core": 30}}, "cpu"),
        ({"summary": {"frozen_s": 0.5}}, "cpu"),
        ({"link": {"failure": "it died"}}, "link"),
        ({"condition": ASKED}, "link"),
        ({"condition": ASKED, "link": {"asked": Condition()}}, "link"),
        (shaped() | {"condition": replace(ASKED, cross="idle")}, "cross traffic"),
        (shaped(rate_bps=7e6), "rate down"),
        (shaped(delay_ms=24, late_ms=4), "delay"),
        (shaped(lost=300), "loss"),
        (watched(0, 0, 0, 0, 0, 0), "playback"),
        (watched(0, 0, 300, 300, 300, 300), "playback"),
    ],
)
def test_each_fault_fails_its_own_check(tmp_path, change, failed):
    manifest = add_trace(DirectoryStore(tmp_path), **change)
    assert [check.name for check in manifest.checks if not check.passed] == [failed] * bool(failed)
    assert manifest.valid == (failed is None)
