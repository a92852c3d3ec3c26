from pathlib import Path

import pytest

from netgent.datasets.recipe import Recipe
from netgent.datasets.splits import held_out, run_facts
from netgent.datasets.stored import load_dataset, load_parts
from netgent.errors import InputError
from netgent.pipeline.datasets import build_dataset
from netgent.states.run import Outcome
from netgent.traces.catalog import Selection, find_traces
from tests.datasets.samples import DAY_NS, SIZES, add_run, traffic
from tests.traces.samples import add_trace


def test_a_dataset_has_valid_runs_whole_and_no_metadata_as_input(store, settings):
    add_trace(store, "failed", workflow="chat", result={"outcome": Outcome.FAILED})
    uri = build_dataset(settings, Recipe())
    dataset, (train, test) = load_dataset(uri), load_parts(uri)
    assert set(train.context["run_id"]).isdisjoint(test.context["run_id"])
    assert (len(train.labels), len(test.labels)) == (12 * 12, 4 * 12)
    assert test.labels.equals(test.context["workflow"])
    assert dataset.left_out == {"runs that were not valid or not captured": 1}
    assert not [n for n in train.inputs.columns if n.endswith(("ip", "port", "name", "seen_ms"))]
    valid = {run.key: run.hashes for run in find_traces(store) if run.valid}
    assert {source.key: source.files for source in dataset.sources} == valid
    assert "| chat | 72 | 24 | 6 | 2 |" in Path(uri, "README.md").read_text()
    assert dataset.audit.leaks == ()
    assert any("100% on the ports alone" in note for note in dataset.audit.notes)


def test_the_version_follows_the_recipe_and_the_sources(store, settings):
    first = build_dataset(settings, Recipe())
    assert build_dataset(settings, Recipe()) == first
    add_run(store, "more", "chat", traffic(99, 500))
    assert build_dataset(settings, Recipe()) != first
    Path(first, "test.parquet").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        load_parts(first)


@pytest.mark.parametrize(
    ("recipe", "fact", "value"),
    [
        (Recipe(split="day"), "date", "2023-11-15"),
        (Recipe(split="version"), "version", "4.10"),
        (Recipe(split="condition", hold_out=("dsl",)), "condition", "dsl"),
    ],
)
def test_a_split_holds_out_whole_groups(store, recipe, fact, value):
    runs = list(find_traces(store))
    assert held_out(runs, recipe) == {run.key for run in runs if run_facts(run)[fact] == value}


@pytest.mark.parametrize(
    ("label", "classes"), [("state", {"Home", "Watch"}), ("quality", {"360p", "720p"})]
)
def test_rows_can_be_labelled_by_what_was_happening(settings, label, classes):
    uri = build_dataset(settings, Recipe(label=label))
    assert set(load_parts(uri).test.labels) == classes
    assert sum(load_dataset(uri).left_out.values()) == 16


def test_a_copied_run_is_caught(store, settings):
    same = traffic("0 0", SIZES["chat"], port=8443)
    add_run(store, "same", "chat", same, app_version="9")
    add_run(store, "shifted", "chat", [(time_ns + DAY_NS, frame) for time_ns, frame in same])
    dataset = load_dataset(build_dataset(settings, Recipe(hold_out=("shifted", "run15"))))
    assert dataset.left_out == {"runs with the same capture as another": 1}
    assert dataset.audit.duplicate_rows == 12
    assert "/shifted are in the training data" in dataset.audit.leaks[-1]


def test_metadata_that_gives_the_class_away_is_a_leak_once_it_is_an_input(settings):
    dataset = load_dataset(build_dataset(settings, Recipe(keep=("ports", "times"))))
    (leak,) = dataset.audit.leaks
    assert "ports alone" in leak
    assert "dst_port" in dataset.inputs


def test_kinds_of_link_are_never_mixed_unasked(store, settings):
    add_run(store, "other", "chat", traffic(7, 500), link={"kind": "rootless"})
    with pytest.raises(InputError, match="kernel and rootless"):
        build_dataset(settings, Recipe())
    for recipe, runs in (
        (Recipe(mix_links=True), 17),
        (Recipe(selection=Selection(link="kernel")), 16),
    ):
        assert len(load_dataset(build_dataset(settings, recipe)).sources) == runs


@pytest.mark.parametrize(
    ("recipe", "problem"),
    [
        (Recipe(name="../x"), "a name has"),
        (Recipe(split="flow"), "runs stay whole"),
        (Recipe(label="version", split="version"), "something else"),
        (Recipe(label="worklfow"), 'no label "worklfow"'),
        (Recipe(label="app"), "needs two classes"),
        (Recipe(keep=("ip",)), "these can be kept"),
        (Recipe(test_share=25), "between 0 and 1"),
        (Recipe(split="day", hold_out=("1999-01-01",)), "to hold out"),
        (Recipe(split="day", selection=Selection(until="2023-11-14")), "two or more days"),
        (Recipe(selection=Selection(app=("absent",))), "No valid trace"),
    ],
)
def test_a_recipe_that_cannot_work_says_why(settings, recipe, problem):
    with pytest.raises(InputError, match=problem):
        build_dataset(settings, recipe)


def test_building_again_mends_a_damaged_dataset(settings):
    uri = build_dataset(settings, Recipe())
    Path(uri, "test.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match="Build it again"):
        load_parts(uri)
    assert len(load_parts(build_dataset(settings, Recipe())).test.labels) == 4 * 12
