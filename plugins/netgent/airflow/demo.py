"""Runs the DAGs on the lab, under a real scheduler and with a real S3 server."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from netgent.airflow.client import Client
from netgent.airflow.local import local_airflow
from netgent.airflow.names import FEATURES_DAG, TRAINING_DAG, campaign_dag_id
from netgent.campaigns.project import copy_example_project
from netgent.campaigns.summary import Summary
from netgent.campaigns.tables import summary_text
from netgent.errors import NetgentError
from netgent.lab import demo
from netgent.lab.processes import free_port
from netgent.lab.s3 import s3_server
from netgent.pipeline.ledger import read_document
from netgent.pipeline.report import summaries, write_report
from netgent.settings import Settings
from netgent.traces.catalog import find_traces
from netgent.traces.store import Store, open_store

Progress = Callable[[str], None]
_LONGEST_DAG_RUN_S = 1800
_NEWS = ("success", "failed", "up_for_retry")
_FOREIGN = ("NETGENT_", "AWS_", "AIRFLOW")


@dataclass(frozen=True)
class Demo:
    airflow: Client
    findings: str
    places: dict[str, str | Path]


@contextmanager
def run_demo(parent: Path, progress: Progress) -> Iterator[Demo]:
    """Yields once all has run, while Airflow and S3 are still up."""
    home = parent / time.strftime("demo-%Y%m%d-%H%M%S")
    project = _project(home / "project")
    # The user's own store, model and credentials must play no part.
    ours = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
    progress("Starting the streaming site and S3")
    with demo.demo_site(home) as site, s3_server(home / "s3") as s3:
        ours |= s3.secrets | site.secrets | {"NETGENT_HOME": str(home)}
        with patch.dict(os.environ, ours, clear=True):
            os.environ["NETGENT_STORE"] = s3.new_bucket()
            store = open_store(Settings.from_env().store)
            progress("Starting Airflow")
            with local_airflow(project, home, free_port()) as airflow:
                progress(f"Airflow is at {airflow.url}. {airflow.how_to_sign_in}")
                summary_uri, dataset, model = _run_dags(airflow, store, home, progress)
                summary = read_document(store, summary_uri, Summary)
                traces = find_traces(store, workflow=demo.WATCHING)
                runs = [(trace.start_s, trace.end_s) for trace in traces if trace.valid]
                findings = f"{summary_text(summary)}\n{demo.confirm(site.visits(), runs)}"
                model_report = store.key_of(write_report(Settings.from_env(), model))
                copy = _download(store, home / "store")
                places: dict[str, str | Path] = {
                    "S3 bucket": f"{store.root}, copied to {copy}",
                    "Traces": copy / "traces",
                    "Flow tables": copy / "features",
                    "Dataset": copy / store.key_of(dataset),
                    "Model": copy / store.key_of(model),
                    "Model report": copy / model_report,
                    "Campaign report": (copy / store.key_of(summary_uri)).with_name("report.html"),
                    "Airflow's logs": home / "airflow/logs",
                }
                yield Demo(airflow, findings, places)


def _project(folder: Path) -> Path:
    copy_example_project(folder)
    shutil.rmtree(folder / "include/campaigns")
    shutil.copytree(demo.INCLUDE, folder / "include", dirs_exist_ok=True)
    return folder


def _run_dags(
    airflow: Client, store: Store, home: Path, progress: Progress
) -> tuple[str, str, str]:
    def follow(dag_id: str, run_id: str) -> str:
        shown = set()

        def look() -> str | None:
            state = airflow.ended(dag_id, run_id)
            for task in sorted(airflow.tasks(dag_id, run_id), key=lambda t: t["end_date"] or ""):
                if task["state"] in _NEWS and (task["id"], task["state"]) not in shown:
                    shown.add((task["id"], task["state"]))
                    name = task["task_id"] + f"[{task['map_index']}]" * (task["map_index"] >= 0)
                    progress(f"  {name:<34}{task['state']:<13}{task['duration'] or 0:5.1f} s")
            return state

        progress(f"Running {dag_id}")
        if airflow.wait(look, f"{dag_id} to end", _LONGEST_DAG_RUN_S) != "success":
            logs = home / f"airflow/logs/dag_id={dag_id}"
            why = [line for each in summaries(store, demo.CAMPAIGN) for line in each.shortfalls]
            failed = f"The DAG {dag_id} failed. Its tasks' logs are in {logs}"
            raise NetgentError("\n".join([*why, failed]))
        return run_id

    collection = campaign_dag_id(demo.CAMPAIGN)
    collected = follow(collection, airflow.trigger(collection))
    follow(FEATURES_DAG, airflow.nth_run(FEATURES_DAG, 1))
    trained = follow(TRAINING_DAG, airflow.nth_run(TRAINING_DAG, 1))
    return (
        airflow.result(collection, collected, "publish"),
        airflow.result(TRAINING_DAG, trained, "build_dataset"),
        airflow.result(TRAINING_DAG, trained, "train_model"),
    )


def _download(store: Store, folder: Path) -> Path:
    """S3 stops with the demo, so its content is left as a store that needs no server."""
    copy = open_store(str(folder))
    for key in store.keys(""):
        with store.local(key) as file:
            copy.upload(key, file)
    return folder
