"""A campaign on two Celery workers that share no disk, with one killed and S3 away for 30 s."""

import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from benchmarks._airflow import SIGN_IN, STREAMBOX, deployment, scratch
from netgent.airflow.local import BIN, environment
from netgent.airflow.names import campaign_dag_id
from netgent.lab.databases import postgres, redis
from netgent.lab.processes import Service, free_port, service
from netgent.lab.s3 import s3_server
from netgent.lab.sites import announced
from netgent.lab.streambox.site import streambox
from netgent.traces.catalog import find_traces

DAG = campaign_dag_id("faults")
QUOTA = 12
OUTAGE_S = 30
FILES = {
    "include/workflows/test/idle.yaml": SIGN_IN.format(category="browsing", wait_s=5),
    "include/campaigns/faults.yaml": f"workflows: [idle]\nruns_per_cell: {QUOTA}\nbatch_size: 3",
}


def main() -> None:
    with scratch() as home, ExitStack() as stack, ExitStack() as s3_is_up:
        database = stack.enter_context(postgres(home / "pg", None, "airflow", "states")).start_url
        broker = stack.enter_context(redis(home / "redis")).start_url
        site = stack.enter_context(streambox(home, banner="never"))
        s3 = s3_is_up.enter_context(s3_server(home / "s3"))
        metadata = database.replace("://", "+psycopg://") + "/airflow"
        celery = {
            "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": metadata,
            "AIRFLOW__CELERY__BROKER_URL": broker,
            "AIRFLOW__CELERY__RESULT_BACKEND": f"db+{metadata}",
            "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "60",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        repository = {"conn_id": "netgent_repository", "conn_uri": f"{database}/states"}
        it = stack.enter_context(
            deployment(
                home,
                s3,
                FILES,
                slots={"netgent_browser": 2},
                connections=[STREAMBOX, repository],
                without=["dags/training.py"],
                env=celery,
                port=(port := free_port()),
            )
        )
        env, workers = environment(it.project, home, port) | celery, []
        for name in ("one", "two"):
            stack.enter_context(announced(site.address, own := home / name))
            workers.append(stack.enter_context(_worker(name, own, env)))

        started, run = time.monotonic(), it.airflow.trigger(DAG)
        it.airflow.wait(lambda: len(list(find_traces(it.store))) >= 2, "two traces", 600)
        it.airflow.wait(lambda: _browses(workers[0]), "a browser on worker one", 120)
        _kill_machine(workers[0])
        it.airflow.wait(lambda: _browses(workers[1]), "a browser on worker two", 120)
        s3_is_up.close()
        time.sleep(OUTAGE_S)
        s3_is_up.enter_context(s3_server(home / "s3", s3.port))

        state, traces = it.airflow.finish(DAG, run, 1200), it.traces()
        slots = Counter(trace.labels["slot"].rpartition("-")[0] for trace in traces if trace.valid)
        retries = sum(max(task["try_number"] - 1, 0) for task in it.airflow.tasks(DAG, run))
        print(
            f"{state} in {time.monotonic() - started:.0f} s with {retries} retries: "
            f"{slots.total()} valid traces in {len(slots)} slots of {QUOTA}, every hash good; "
            f"discarded {it.summary(DAG, run).cells[0].discarded}"
        )
        assert state == "success" and slots.total() == len(slots) == QUOTA and retries >= 2
        assert not list(home.glob("*/states.db")) and not list(home.glob("*/store"))


def _worker(name: str, own: Path, env: dict[str, str]):
    options = ("--concurrency=1", "--skip-serve-logs", f"--celery-hostname={name}")
    folders = {"AIRFLOW_HOME": str(own), "NETGENT_HOME": str(own)}
    return service(name, [BIN / "airflow", "celery", "worker", *options], own, env | folders)


def _browses(worker: Service) -> bool:
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(worker.process.pid).children(recursive=True)
        return any("chrom" in child.name() for child in children)
    return False


def _kill_machine(worker: Service) -> None:
    """The worker and all that it started, with no chance to tidy up."""
    root = psutil.Process(worker.process.pid)
    processes = [root, *root.children(recursive=True)]
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                act(process)


if __name__ == "__main__":
    main()
