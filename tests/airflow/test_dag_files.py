"""The DAG files, parsed as Airflow parses them."""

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
