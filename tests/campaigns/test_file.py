import re

import pytest

from netgent.campaigns.file import Lane, campaign_files, load_campaign
from netgent.campaigns.project import example_project
from netgent.errors import InputError
from netgent.pipeline.campaigns import plan_campaign

CLEAN = """\
name: c
workflows: [video-on-demand/*]
versions:
  tube: {"4.10": {base_url: "https://old.test"}}
conditions:
  fibre: {}
  dsl: {down: 8Mbit, rtt: 40ms}
runs_per_cell: 10
"""


@pytest.mark.parametrize(
    "written",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("workflows", "Workflows").replace("runs_per_cell", "Runs per cell"),
        CLEAN.replace('"4.10"', "4.10"),
        re.sub('"(.*?)"', "\u201c\\1\u201d", CLEAN),
        CLEAN.replace("8Mbit", "8 Mbps").replace("fibre: {}", "fibre:"),
        CLEAN.replace("{down: 8Mbit, rtt: 40ms}", "down=8Mbit,rtt=40ms"),
        CLEAN.replace("[video-on-demand/*]", "watch"),
        CLEAN.replace("video-on-demand/*", "video-on-demand/watch.yaml, video-on-demand"),
    ],
)
def test_other_spellings_give_the_same_cells(project, written):
    clean = project.plan(CLEAN)

    assert [cell.target.version for cell in clean.cells] == ["4.10", "4.10"]
    assert (project.plan(written).cells, project.plan(written).runs_per_cell) == (clean.cells, 10)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("runs_per_cel: 3", 'Did you mean "runs_per_cell"'),
        ("runs_per_cell: ten", "whole number"),
        ("runs_per_cell:", "is empty"),
        ("conditions: {dsl: {down: fast}}", "8Mbit"),
        ("conditions: [dsl, dsl]", "same name"),
        ("versions: {tub: {'1': {}}}", 'Did you mean "tube"'),
        ("versions: {tube: {'1': {baseurl: x}}}", 'Did you mean "base_url"'),
        ("inputs: {wach: rows.csv}", 'Did you mean "watch"'),
        ("params: {vidoe: '2'}", 'Did you mean "video"'),
        ("max_parallel: {tub: 1}", 'Did you mean "tube"'),
        ("name: my campaign", "letters, digits"),
        ("timeout: soon", "90s"),
        ("runs_per_cell: 200000\nconditions: [dsl, 3g]", "Split the campaign"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(project, line, message):
    with pytest.raises(InputError, match=rf"c\.yaml:2: .*{message}"):
        project.plan(f"workflows: [watch]\n{line}\n")


def test_a_pattern_that_matches_nothing_is_refused(project):
    with pytest.raises(InputError, match='Did you mean "scraping/read"'):
        project.plan("workflows: [scraping/raed]")


def test_each_category_has_a_pool_and_a_queue(project):
    plan = project.plan("""
        workflows: [watch, read]
        pools: {video-on-demand: media}
        queues: {video-on-demand: big, default: small}
    """)

    lanes = [Lane("media", "big"), Lane("netgent_browser", "small")]
    assert [target.lane for target in plan.targets] == lanes
    assert load_campaign(project.root / "include/campaigns/c.yaml").lanes == lanes


@pytest.mark.parametrize("path", campaign_files(example_project() / "include/campaigns"))
def test_the_shipped_campaigns_plan_cleanly(path):
    plan = plan_campaign(load_campaign(path), "monday")

    assert plan.cells
    assert plan.problems + plan.warnings == ()
