import re
from html import unescape
from pathlib import Path

import pytest

from netgent.campaigns.summary import CellSummary, StateChanges, Summary
from netgent.datasets.recipe import Recipe
from netgent.errors import InputError
from netgent.pipeline.datasets import build_dataset
from netgent.pipeline.report import write_report
from netgent.pipeline.train import train_model
from netgent.reports.plots import HEIGHT, WIDTH, Band, time_plot
from netgent.settings import Settings
from netgent.states.run import Event, Outcome
from netgent.traces.documents import encode_document
from netgent.traces.store import DirectoryStore
from tests.datasets.samples import add_run, traffic
from tests.traces.samples import START_S, add_trace

HOSTILE = '"><script>alert(1)</script>'


@pytest.fixture
def store(tmp_path):
    return DirectoryStore(tmp_path)


def report(store, subject):
    """The page's text, once it is shown to hold no script and to load nothing."""
    settings = Settings.from_env({"NETGENT_STORE": store.root})
    html = Path(write_report(settings, subject)).read_text()
    assert not re.search(r"<script|src=|href=|url\(", html)
    return unescape(" ".join(re.sub(r"<[^>]*>", " ", html).split()))


def test_values_land_on_their_axes():
    plot = time_plot("", {"a": [(0, 0), (5, 4), (7.5, None)]}, [Band(5, 10, "Watch")], 10)
    assert plot.lines["a"] == f"M0.0 {HEIGHT}.0H{WIDTH / 2}V0.0H{WIDTH * 0.75}"
    assert plot.y_ticks[-1] == (0, "4")
    assert (plot.boxes[0].x, plot.boxes[0].text) == (WIDTH / 2, "Watch")


def test_a_runs_page_has_its_plots_path_and_checks(store):
    text = report(store, store.uri(add_run(store, "abc", "chat", traffic(0, 500)).key))
    for part in ("168 packets", "Mbit/s", "Picture height", "Home 0.00 s 1.70 s", "passed drops"):
        assert part in text
    assert report(store, "ab") == text
    with pytest.raises(InputError, match="No runs"):
        report(store, "x")


def test_a_failed_runs_page_says_why_and_keeps_text_as_text(store):
    events = (Event("state", HOSTILE, START_S, START_S + 0.9),)
    add_trace(store, result={"outcome": Outcome.DRIFTED, "reason": HOSTILE, "events": events})
    text = report(store, "run")
    assert "not valid" in text
    assert f"the run ended as drifted: {HOSTILE}" in text


def test_a_campaigns_page_counts_cells_failures_and_drift(store):
    cell = {"workflow": "flow", "version": "live", "condition": "unshaped", "reason": ""}
    summary = Summary(
        campaign="daily",
        period="monday",
        label="workflow",
        split="run",
        cells=(CellSummary(**cell, wanted=5, valid=1, new=1, discarded={}),),
        changes=(StateChanges("flow", "live", (), ("Sign in",)),),
        problems=(),
        traces=(),
    )
    store.write("campaigns/daily/monday/plans/1/summary.json", encode_document(summary))
    for number, outcome in enumerate([Outcome.COMPLETED, Outcome.DRIFTED, Outcome.DRIFTED]):
        add_trace(store, str(number), result={"outcome": outcome}, labels={"campaign": "daily"})
    add_trace(store, "other", summary={"kernel_drops": 3})
    text = report(store, "daily")
    for part in (
        "flow live unshaped 5 1 2 0 0",
        "2023-11-14: 2 drifted",
        "monday flow live Sign in",
    ):
        assert part in text
    assert "1 flow drops the kernel dropped 3 packets" in report(store, None)


def test_a_models_page_has_the_confusion_matrix_and_the_audit(store):
    for number in range(4):
        odd = number % 2
        packets = traffic(number, 200 + 900 * odd, port=443 + odd)
        add_run(store, str(number), HOSTILE if odd else "chat", packets)
    settings = Settings.from_env({"NETGENT_STORE": store.root})
    dataset = build_dataset(settings, Recipe(keep=("ports",)))
    text = report(store, train_model(settings, dataset))
    assert f"{HOSTILE} 12 0 100.0% 100.0% 100.0% chat 0 12" in text
    assert "Leak. A model scores 100% on the ports alone" in text
    assert "Leak." in report(store, dataset)
    assert "<script" not in Path(dataset, "README.md").read_text().replace("\\<", "")
