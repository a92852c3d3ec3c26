"""`netgent collect`, as a process, against the lab's streaming site."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from benchmarks._airflow import SIGN_IN
from netgent.lab.streambox.site import streambox

NETGENT = Path(sys.executable).with_name("netgent")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("collect")


@pytest.fixture(scope="module")
def site(home):
    workflow = SIGN_IN.format(category="browsing", wait_s="{{wait}}") + "params: {wait: '1'}"
    (home / "sign-in.yaml").write_text(workflow)
    with streambox(home, banner="never") as site:
        yield site


@pytest.fixture(scope="module")
def start(home, site):
    def start(*arguments):
        return subprocess.Popen(
            [NETGENT, "collect", *arguments, "--pace", "none"],
            cwd=home,
            env=os.environ | site.secrets | {"NETGENT_HOME": str(home)},
            stdout=subprocess.PIPE,
        )

    return start


@pytest.fixture(scope="module")
def first(start):
    return finish(start("sign-in.yaml", "--json"))


def finish(process):
    output = process.communicate()[0]
    return process.returncode, output and json.loads(output)


def test_a_workflow_is_synthesized_replayed_and_made_into_a_table(first):
    status, report = first

    assert (status, report["synthesized"]) == (0, ["Sign in", "Profiles"])
    assert [(run["outcome"], run["valid"]) for run in report["runs"]] == [("completed", True)]
    assert Path(report["features"][0]).is_file()


@pytest.mark.usefixtures("first")
def test_a_campaign_makes_only_what_it_lacks_and_a_dry_run_nothing(start, home, site):
    (home / "campaign.yaml").write_text("workflows: sign-in\nconditions: [fibre]")
    arguments, visits = ("campaign.yaml", "--json", "--period", "one"), len(site.visits())

    dry = finish(start(*arguments, "--dry-run"))[1]
    reports = [finish(start(*arguments)) for _ in range(2)]

    assert [(cell["valid"], cell["wanted"]) for cell in dry["cells"]] == [(0, 1)]
    assert [(status, len(report["runs"])) for status, report in reports] == [(0, 1), (0, 0)]
    assert len(site.visits()) == visits + 1


def test_an_unknown_parameter_is_bad_input(start):
    assert finish(start("sign-in.yaml", "--set", "wiat=1")) == (2, b"")


@pytest.mark.usefixtures("first")
def test_a_kill_stops_parallel_runs_at_once_and_frees_their_places(start, home, site):
    visits = len(site.visits())
    process = start("sign-in.yaml", "--set", "wait=200", "--runs", "4", "--parallel", "2")
    while len(site.visits()) < visits + 2:
        assert process.poll() is None
        time.sleep(0.1)
    children = psutil.Process(process.pid).children(recursive=True)

    process.terminate()

    assert process.wait(20) == 143
    left = psutil.wait_procs(children, timeout=5)[1]
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    assert list((home / "store/leases").iterdir()) == []
