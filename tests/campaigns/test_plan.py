import time
from collections import Counter

import pytest

from netgent.campaigns.plan import nearest_first
from netgent.errors import InputError
from tests.campaigns.projects import WATCH

SIX_CELLS = "workflows: [watch, read]\nconditions: [dsl, 3g, 4g]\nruns_per_cell: 60\n"


def test_every_cell_comes_once_before_any_comes_again_and_in_no_fixed_order(project):
    order = [slot.cell.id for slot in project.plan(SIX_CELLS).slots()]

    blocks = [order[start : start + 6] for start in range(0, len(order), 6)]
    assert [len(set(block)) for block in blocks] == [6] * 60
    assert len({block[0] for block in blocks}) == 6


def test_slots_are_the_same_for_each_plan_of_a_period(project):
    first, second = project.plan(SIX_CELLS), project.plan(SIX_CELLS)

    assert first.id != second.id
    assert list(first.slots()) == list(second.slots())


def test_runs_of_another_condition_or_workflow_text_do_not_fill_a_cell(project):
    def cell(rate):
        return project.plan(f"workflows: [watch]\nconditions: {{a: {{down: {rate}}}}}").cells[0].id

    before = {cell("1Mbit"), cell("2Mbit")}
    project.write("workflows/video-on-demand/watch.yaml", WATCH.replace("Play", "Pause"))

    assert len({*before, cell("1Mbit")}) == 3


def test_all_cells_draw_the_same_rows_and_none_twice_before_all(project):
    project.write("campaigns/rows.csv", "video\n" + "\n".join(map(str, range(500))))
    text = "workflows: [watch]\ninputs: {watch: rows.csv}\nconditions: [dsl, 3g]\nruns_per_cell: 50"

    def drawn(period):
        plan = project.plan(text, period)
        return Counter(plan.row(slot)["video"] for slot in plan.slots())

    assert list(drawn("monday").values()) == [2] * 50
    assert drawn("monday") == drawn("monday") != drawn("tuesday")


def test_a_broken_workflow_is_left_out_and_named(project):
    project.write("workflows/scraping/read.yaml", "stat: https://news.test/")

    plan = project.plan(SIX_CELLS)

    assert [target.workflow for target in plan.targets] == ["watch"]
    assert "read.yaml:1" in plan.problems[0]
    with pytest.raises(InputError, match=r"read\.yaml:1"):
        project.plan("workflows: [read]")


def test_versions_that_reach_the_same_site_are_warned_of(project):
    plan = project.plan("workflows: [watch]\nversions: {tube: {'1': {}, '2': {}}}")

    assert plan.warnings == (
        "watch (2) has the same params as watch (1): only their labels will differ.",
    )


def test_versions_are_synthesized_outwards_from_the_proven_one(project):
    targets = project.plan(
        "workflows: [watch]\nversions: {tube: {a: , b: , c: , d: , e: }}"
    ).targets

    assert [each.version for each in nearest_first(targets, {targets[3].id})] == list("dceba")
    assert nearest_first(targets, set()) == targets


def test_ten_thousand_runs_plan_quickly_into_no_more_batches_than_airflow_maps(project):
    started = time.process_time()
    plan = project.plan("workflows: [watch, read]\nruns_per_cell: 5000\nbatch_size: 1")
    batches = plan.batches(list(plan.slots()), 1024)

    assert time.process_time() - started < 2
    assert len(batches) <= 1024
    assert len({slot.id for batch in batches for slot in batch}) == 10_000
