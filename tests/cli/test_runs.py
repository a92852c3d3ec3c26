import json

import pytest
from click.testing import CliRunner

from netgent.cli.runs import command
from netgent.errors import InputError
from netgent.states.run import Outcome
from netgent.traces.store import DirectoryStore
from tests.traces.samples import add_trace


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("NETGENT_STORE", str(tmp_path))
    add_trace(store := DirectoryStore(tmp_path), "run-good", app="a")
    add_trace(store, "run-bad", result={"outcome": Outcome.BLOCKED, "reason": "a \x1b[2JCAPTCHA"})
    return store


def runs(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False, color=True)


def test_the_list_says_why_a_run_is_not_valid(store):
    _, good, bad = runs().stdout.splitlines()
    assert good.endswith("yes")
    assert bad.endswith("no: the run ended as blocked: a  [2JCAPTCHA")
    for options, ids in {
        "--invalid": ["run-bad"],
        "--app=a": ["run-good"],
        "--since=2030-01-01": [],
    }.items():
        assert [run["run_id"] for run in json.loads(runs(options, "--json").stdout)["runs"]] == ids


def test_showing_a_run_verifies_its_files(store):
    assert (runs("run-g").exit_code, runs("run-bad").exit_code) == (0, 1)
    store.write(next(key for key in store.keys("") if key.endswith("good/events.jsonl")), b"")
    shown = runs("run-good")
    assert shown.exit_code == 1
    assert "events.jsonl is not the file" in shown.stdout
    assert json.loads(runs("run-good", "--json").stdout)["valid"] is False
    with pytest.raises(InputError, match="2 runs"):
        runs("run-")
