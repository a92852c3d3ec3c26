"""A backfill over three versions of Wagtail, on to a dataset split by version and a model."""

import json
import time
from contextlib import ExitStack

from benchmarks._airflow import deployment, scratch
from netgent.airflow.names import BACKFILL_DAG, FEATURES_DAG, TRAINING_DAG
from netgent.campaigns.tables import summary_text
from netgent.lab.apps.common import PASSWORD
from netgent.lab.apps.wagtail import wagtail
from netgent.lab.s3 import s3_server

VERSIONS = ("2.16", "4.2", "8.0")
CONDITIONS = ["fibre", "cable"]


def main() -> None:
    with scratch() as home, s3_server(home / "s3") as s3, ExitStack() as stack:
        sites = {version: stack.enter_context(wagtail(home, version)) for version in VERSIONS}
        secret = {"conn_id": "netgent_app_wagtail", "conn_password": PASSWORD}
        it = stack.enter_context(
            deployment(home, s3, {}, slots={"netgent_browser": 1}, connections=[secret])
        )
        form = {
            "workflows": ["publish-page"],
            "versions": {"wagtail": {name: {"base_url": site.url} for name, site in sites.items()}},
            "conditions": CONDITIONS,
            "runs_per_cell": 1,
        }
        started = time.monotonic()
        state = it.airflow.finish(BACKFILL_DAG, run := it.airflow.trigger(BACKFILL_DAG, form), 1800)
        print(f"{state} in {time.monotonic() - started:.0f} s")
        print(summary_text(it.summary(BACKFILL_DAG, run)))
        traces, pages = it.traces(), {name: site.pages() for name, site in sites.items()}
        valid = [trace for trace in traces if trace.valid]
        assert state == "success" and len(valid) == len(VERSIONS) * len(CONDITIONS)
        for trace in valid:
            live = [page.title for page in pages[trace.app_version] if page.live]
            assert trace.params["title"] in live, "the server has no such page"

        for dag in (FEATURES_DAG, TRAINING_DAG):
            assert it.airflow.finish(dag, it.airflow.nth_run(dag, 1)) == "success"
        trained = it.airflow.nth_run(TRAINING_DAG, 1)
        dataset = it.store.key_of(it.airflow.result(TRAINING_DAG, trained, "build_dataset"))
        sources = json.loads(it.store.read(f"{dataset}/dataset.json"))["sources"]
        versions = {trace.key: trace.app_version for trace in valid}
        split = sorted({(versions[source["key"]], source["split"]) for source in sources})
        print(f"dataset: {split}\nmodel: {it.airflow.result(TRAINING_DAG, trained, 'train_model')}")
        assert split == [("2.16", "train"), ("4.2", "train"), ("8.0", "test")]

        state = it.airflow.finish(BACKFILL_DAG, it.airflow.trigger(BACKFILL_DAG, form))
        print(f"again: {state}, {len(it.traces()) - len(traces)} more traces")
        assert state == "success" and it.traces() == traces
        assert pages == {name: site.pages() for name, site in sites.items()}


if __name__ == "__main__":
    main()
