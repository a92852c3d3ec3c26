"""One campaign under a real scheduler, from its file to a model."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks._airflow import SIGN_IN, deployment, most_at_once
from netgent.airflow.client import run_path
from netgent.airflow.names import FEATURES_DAG, TRAINING_DAG, campaign_dag_id
from netgent.browser.launch import find_browser
from netgent.lab.s3 import SECRET_KEY
from netgent.lab.streambox.pages import PASSWORD
from netgent.lab.streambox.site import streambox

pytestmark = pytest.mark.timeout(600)

DAG = campaign_dag_id("test")
FILES = {
    "include/workflows/test/long.yaml": SIGN_IN.format(category="video-on-demand", wait_s=3),
    "include/workflows/test/short.yaml": SIGN_IN.format(category="scraping", wait_s=2),
    "include/workflows/test/broken.yaml": "strat: https://streambox.test/",
    "include/campaigns/test.yaml": "workflows: [test/*]\nruns_per_cell: 2\npace: none",
}


@pytest.fixture(scope="module")
def collected(tmp_path_factory, minio):
    home = tmp_path_factory.mktemp("scheduler")
    slots = {"netgent_media": 1, "netgent_browser": 1}
    with streambox(home, banner="never"), deployment(home, minio, FILES, slots=slots) as it:
        it.airflow.finish(DAG, run := it.airflow.trigger(DAG))
        yield it, run


def test_a_broken_workflow_fails_the_run_after_the_others_are_published(collected):
    it, run = collected
    states = {task["task_id"]: task["state"] for task in it.airflow.tasks(DAG, run)}
    summary = it.summary(DAG, run)

    assert (states["publish"], states["check_quota"]) == ("success", "failed")
    assert it.airflow.ended(DAG, run) == "failed"
    assert [(cell.workflow, cell.valid) for cell in summary.cells] == [("long", 2), ("short", 2)]
    assert "broken.yaml:1" in summary.problems[0]


def test_pools_run_side_by_side_and_each_within_its_limit(collected):
    traces = collected[0].traces()

    assert sum(trace.valid for trace in traces) == 4
    assert most_at_once(traces) == 2
    for workflow in ("long", "short"):
        assert most_at_once([trace for trace in traces if trace.workflow == workflow]) == 1


def test_features_and_training_follow(collected):
    it, _ = collected
    for dag in (FEATURES_DAG, TRAINING_DAG):
        run = it.airflow.nth_run(dag, 1)
        assert it.airflow.finish(dag, run) == "success"

    model = it.store.key_of(it.airflow.result(TRAINING_DAG, run, "train_model"))
    assert json.loads(it.store.read(f"{model}/model.json"))["recipe"]["name"] == "test"
    assert sum(key.endswith("flows.parquet") for key in it.store.keys("features/")) == 4


def test_a_tasks_link_opens_its_report_only_after_a_login(collected):
    it, run = collected
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        links = it.airflow.call("GET", f"{run_path(DAG, run)}/taskInstances/publish/links")
        assert page.goto(links["extra_links"]["Report"]).status == 401

        page.goto(it.airflow.url)
        page.fill("[name=username]", it.airflow.user)
        page.fill("[name=password]", it.airflow.password)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "/auth/" not in url)
        page.goto(f"{it.airflow.url}/dags/{DAG}/runs/{quote(run)}/tasks/publish/details")
        page.get_by_role("link", name="Report").click()

        expect(page.get_by_role("row", name="short live unshaped 2 of 2")).to_be_visible()


def test_no_secret_reaches_airflows_logs_or_database_or_the_store(collected):
    it, _ = collected
    files = [path for path in (it.home / "airflow").rglob("*") if path.is_file()]
    contents = [*(path.read_bytes() for path in files), *map(it.store.read, it.store.keys())]

    assert any("task_id=" in str(path) for path in files)
    for secret in (PASSWORD, quote(PASSWORD), SECRET_KEY):
        assert not any(secret.encode() in content for content in contents if content)
