"""The DAG files, parsed as Airflow parses them."""

from pathlib import Path

from benchmarks.dag_parsing import HEAVY, parse
from netgent.campaigns.project import copy_example_project

GOOD = "workflows: [video-on-demand/*]\n"


def test_bad_campaign_files_leave_the_other_dags_and_nothing_heavy_is_loaded(tmp_path):
    copy_example_project(tmp_path)
    for name, text in {
        "good": f"{GOOD}schedule: Daily\nqueues: {{video-on-demand: big}}",
        "not yaml": "workflows: [",
        "typo": f"{GOOD}runs: 3",
        "never": f"{GOOD}schedule: every so often",
        "twin": f"{GOOD}name: good",
    }.items():
        (tmp_path / f"include/campaigns/{name}.yaml").write_text(text)

    parsed = parse(tmp_path)

    assert parsed.errors == {}
    assert HEAVY.isdisjoint(parsed.modules)
    wanted = ("backfill", "features", "training", "collect_daily-video", "collect_good")
    assert {f"netgent_{name}" for name in wanted} <= parsed.dags.keys()
    broken = {name: dag.description for name, dag in parsed.dags.items() if "broken" in name}
    assert len(broken) == 4
    assert 'never.yaml:2: "every so often" is no schedule' in broken["netgent_broken_never_yaml"]
    assert parsed.dags["netgent_collect_good"].replays == [
        ("netgent_browser", "default"),
        ("netgent_media", "big"),
        ("netgent_media", "default"),
    ]


def test_the_examples_in_the_manual_parse(tmp_path):
    copy_example_project(tmp_path)
    manual = (Path(__file__).parents[2] / "docs/airflow.md").read_text()
    for language, name in {
        "python": "dags/own.py",
        "yaml": "include/campaigns/daily-video.yaml",
    }.items():
        (tmp_path / name).write_text(manual.split(f"```{language}\n")[1].split("```")[0])

    parsed = parse(tmp_path)

    assert parsed.errors == {}
    assert {"announce_models", "five_runs", "netgent_collect_daily-video"} <= parsed.dags.keys()
