"""Each limit of docs/reliability.md, passed in a process that has little memory and time."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from netgent.pcap.writer import ETHERNET, pcap_header, pcap_packet, pcapng_header
from tests.pcap.frames import CLIENT, SERVER, ethernet, udp
from tests.sites import project_fixture

project = pytest.fixture(project_fixture)
CAPPED = ("prlimit", f"--data={1 << 30}", "--cpu=10", Path(sys.executable).with_name("netgent"))
START = "start: https://example.org\n"
FLOW = START + "params: {q: a}\nsteps: Search for {{q}}\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99))
MERGES = "a0: &a0 {x: x}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 99)
)
WORKFLOWS = {
    "size": (START + "#" * 300_000, "256 KB"),
    "nesting": (START + "steps: " + "[" * 200_000, "20 levels"),
    "cycle": (START + "steps: &a [*a]", "20 levels"),
    "aliases": (BOMB, "aliases expand"),
    "merges": (MERGES, "aliases expand"),
    "long aliases": (START + f"steps: [&a {'x' * 200_000}{', *a' * 1999}]", "aliases expand"),
    "states": (START + "states:\n" + "- {when: a form is shown}\n" * 501, "500 states"),
    "sentences": (START + "steps: " + "Click Go. " * 2001, "2000 sentences"),
    "visits": (START + "states: [{when: x, end: yes, max_visits: 100001}]", "100000"),
    "participants": (FLOW + "participants: 17", "16"),
}
EVERY_TIME = ("size", "aliases", "states")
VERSIONS = "versions:\n  flow:\n" + "".join(f"    v{n}: {{q: q{n}}}\n" for n in range(2000))
CAMPAIGNS = {
    "cells": (VERSIONS + "conditions: [dsl, 3g, 4g, cable, fibre, satellite]", "", "10,000 cells"),
    "runs": ("runs_per_cell: 200000\nconditions: [dsl, 3g]", "", "200,000 runs"),
    "timeout": ("timeout: 169h", "", "168 hours"),
    "endless table": ("inputs: {flow: /dev/zero}", "", "16 MB"),
    "rows": ("inputs: {flow: rows.csv}", "q\n" * 8_000_000, "2,000,000 rows"),
    "columns": (
        "inputs: {flow: rows.csv}",
        ",".join(["q", *map(str, range(500_000))]) + "\nx",
        "1,000 columns",
    ),
}


@pytest.fixture
def netgent(tmp_path):
    def run(*arguments, **files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        env = os.environ | {"NETGENT_HOME": "home"}
        done = subprocess.run(
            [*CAPPED, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60
        )
        assert "Traceback" not in done.stderr
        return done.returncode, done.stderr[:2000]

    return run


@pytest.mark.parametrize(
    "limit", [pytest.param(n, marks=[] if n in EVERY_TIME else pytest.mark.slow) for n in WORKFLOWS]
)
def test_a_workflow_past_a_limit_is_refused(netgent, limit):
    text, message = WORKFLOWS[limit]
    status, said = netgent("compile", "flow.yaml", flow_yaml=text)
    assert (status, message in said) == (2, True), said


@pytest.mark.slow
@pytest.mark.parametrize("limit", CAMPAIGNS)
def test_a_campaign_past_a_limit_is_refused(netgent, limit):
    text, rows, message = CAMPAIGNS[limit]
    files = {"c_yaml": f"workflows: [flow]\n{text}", "flow_yaml": FLOW, "rows_csv": rows}
    status, said = netgent("collect", "c.yaml", "--dry-run", **files)
    assert (status, message in said) == (2, True), said


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["a 'a ", 'a "a', "(a ", "a ", ".", "1. ", "a" + " " * 50_000], ids=lambda p: p[:5]
)
def test_a_sentence_as_long_as_a_file_ends_in_time(netgent, piece):
    text = f"{START}steps: >\n  ({piece * (250_000 // len(piece))}x"
    assert netgent("compile", "flow.yaml", flow_yaml=text)[0] in (0, 2)


@pytest.mark.slow
def test_a_run_of_over_a_week_is_refused_before_it_starts(netgent):
    status, said = netgent("synthesize", "flow.yaml", flow_yaml=START + "steps: Wait 169 hours")
    assert (status, "over a week" in said) == (2, True), said


@pytest.mark.slow
def test_a_capture_cannot_ask_for_memory_by_its_lengths_or_times(netgent):
    features = ("features", "a.pcap", "--no-handshakes", "--out", "flows.parquet")
    huge_block = pcapng_header(ETHERNET) + struct.pack("<3I", 6, 2**32 - 4, 0)
    status, said = netgent(*features, a_pcap=huge_block)
    assert (status, "a block claims" in said) == (0, True), said

    frame = ethernet(udp(CLIENT, SERVER, b"x"))
    years_apart = pcap_header(ETHERNET) + b"".join(
        pcap_packet(time_s * 10**9, frame, len(frame)) for time_s in (1, 10**9)
    )
    status, said = netgent(*features, "--windows", "windows.parquet", a_pcap=years_apart)
    assert (status, "windows" in said) == (2, True), said


@pytest.mark.slow
def test_a_page_of_too_many_elements_fails_the_run(project):
    project.site.pages["/"] = "<button>Go</button>" + "<i></i>" * 200_001
    report = project.steps("Click Go").synthesize()
    assert (report.outcome, "200,000 elements" in report.reason) == ("failed", True)
