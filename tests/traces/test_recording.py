import multiprocessing
import os
import signal
from pathlib import Path

import pytest

from netgent.errors import InputError
from netgent.network.conditions import Condition
from netgent.states.run import Event
from netgent.traces.catalog import find_traces, load_manifest, read_log, verified_file
from netgent.traces.manifest import CAPTURE, EVENTS
from netgent.traces.store import DirectoryStore
from tests.traces.samples import PACKETS, add_trace


def test_a_stored_trace_is_found_and_read_back(store):
    manifest = add_trace(store, app_version="4.10", condition=Condition(name="fibre"))
    assert manifest.key == (
        "traces/app=app/workflow=flow/version=4.10/condition=fibre/date=2023-11-14/run"
    )
    assert manifest.valid
    assert list(find_traces(store)) == [manifest]
    assert [event.state for event in read_log(store, manifest, EVENTS, Event)] == ["Home"]
    names = [key.removeprefix(f"{manifest.key}/") for key in store.keys("")]
    assert names == [CAPTURE, EVENTS, "manifest.json", "requests.jsonl"]


def test_traces_are_selected_by_what_they_are(store):
    later = [(time_ns + 86400 * 10**9, frame) for time_ns, frame in PACKETS]
    add_trace(store, "1", app="a", labels={"campaign": "x"})
    add_trace(store, "2", app="../a/b")
    add_trace(store, "3", later, app="a", workflow="other")

    def found(**selection):
        return sorted(manifest.run_id for manifest in find_traces(store, **selection))

    assert found(app="a") == ["1", "3"]
    assert found(app="../a/b") == ["2"]
    assert found(workflow=["other", "absent"]) == found(since="2023-11-15") == ["3"]
    assert found(until="2023-11-14") == ["1", "2"]
    assert found(labels={"campaign": "x"}) == ["1"]


def test_a_changed_file_is_never_read_as_whole(store):
    manifest = add_trace(store)
    for name in (CAPTURE, EVENTS):
        store.write(f"{manifest.key}/{name}", b"")
    with pytest.raises(InputError, match="not the file"):
        read_log(store, manifest, EVENTS, Event)
    with pytest.raises(InputError, match="not the file"), verified_file(store, manifest, CAPTURE):
        pass


@pytest.mark.parametrize(("data", "why"), [(b'{"form', "damaged"), (b'{"format": 99}', "newer")])
def test_an_unreadable_manifest_hides_no_other(store, caplog, data, why):
    bad, good = add_trace(store, "1"), add_trace(store, "2")
    store.write(f"{bad.key}/manifest.json", data)
    assert list(find_traces(store)) == [good]
    assert why in caplog.text
    with pytest.raises(InputError, match=why):
        load_manifest(store, bad.key)


class _KilledOnUpload(DirectoryStore):
    def upload(self, key, path):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_next_run_removes_what_a_killed_one_left(tmp_path):
    store = DirectoryStore(tmp_path)
    writer = multiprocessing.Process(target=add_trace, args=(_KilledOnUpload(tmp_path), "killed"))
    writer.start()
    writer.join()
    assert any("/killed/" in key for key in store.keys(""))
    assert list(find_traces(store)) == []
    add_trace(store, "next")
    assert not list(Path(tmp_path).rglob("killed"))


def test_a_damaged_claim_keeps_no_trace_from_being_stored(store):
    store.write("pending/other", b'{"ke')
    assert add_trace(store).valid
    assert list(store.keys("pending/")) == []
