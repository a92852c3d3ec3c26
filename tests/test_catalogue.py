"""A slice of benchmarks/catalogue.py, and the catalogue's own shape."""

import subprocess
import sys
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest

from benchmarks._trials import Seen, app_of
from benchmarks._witnesses import CASES
from benchmarks.catalogue import CATEGORIES, WORKFLOWS
from netgent.lab.registry import APPS


def test_every_category_is_filled_and_every_workflow_has_an_app_and_a_witness():
    counts = Counter(path.parent.name for path in WORKFLOWS)
    assert min(counts[category] for category in CATEGORIES) >= 8
    assert sum(counts[category] for category in CATEGORIES) >= 60
    assert sorted(path.stem for path in WORKFLOWS) == sorted(CASES)
    assert set(map(app_of, WORKFLOWS)) <= set(APPS)


@pytest.mark.parametrize("name", CASES)
def test_no_witness_confirms_a_run_of_which_its_app_saw_nothing(name, tmp_path):
    manifest = SimpleNamespace(params=defaultdict(str))
    assert not CASES[name].confirms(Seen(None, [], [manifest], [tmp_path]))


def passes(*names):
    command = [sys.executable, "-m", "benchmarks.catalogue", "--runs=1", *names]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"{len(names)} of {len(names)} replays were valid and confirmed" in done.stdout


def test_a_workflow_of_each_category_is_synthesized_replayed_and_confirmed_by_its_app():
    passes("subtitles", "watch-hls", "test-call", "reply-to-comment", "tv-guide")


@pytest.mark.slow
def test_a_three_way_call_leaves_three_valid_traces_with_quality_logs():
    passes("three-way-call")
