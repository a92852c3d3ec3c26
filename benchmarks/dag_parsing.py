"""What 50 campaigns add to Airflow's parsing, and how fast 10,000 runs are planned."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

HEAVY = {"playwright", "langchain", "langchain_core", "onnxruntime", "polars", "pandas", "sklearn"}
CAMPAIGNS = 50


class Dag(msgspec.Struct):
    description: str | None
    replays: list[tuple[str, str]]


class Parsed(msgspec.Struct):
    seconds: float
    modules: set[str]
    errors: dict[str, str]
    dags: dict[str, Dag]


def parse(project: Path) -> Parsed:
    """In a process of its own, which has imported Airflow and nothing of NetGent."""
    env = os.environ | {
        "AIRFLOW_HOME": str(project / "airflow"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__LOGGING__LOGGING_LEVEL": "WARNING",
    }
    subprocess.run([sys.executable, "-P", __file__, project], env=env, check=True, timeout=120)
    return msgspec.json.decode((project / "parsed.json").read_bytes(), type=Parsed)


def _parse_here(project: Path) -> None:
    from airflow.dag_processing.dagbag import DagBag

    (warm_up := project / "warm_up.py").write_text("from airflow.sdk import DAG\nd = DAG('empty')")
    DagBag(warm_up)
    started = time.perf_counter()
    bag = DagBag(project / "dags")
    seconds = time.perf_counter() - started
    dags = {
        name: Dag(
            dag.description,
            sorted((t.pool, t.queue) for t in dag.tasks if t.task_type == "ReplayOperator"),
        )
        for name, dag in bag.dags.items()
    }
    parsed = Parsed(seconds, set(sys.modules), bag.import_errors, dags)
    (project / "parsed.json").write_bytes(msgspec.json.encode(parsed))


def main() -> None:
    from netgent.campaigns.project import copy_example_project
    from netgent.pipeline.campaigns import Overrides, plan_file
    from netgent.pipeline.ledger import Ledger
    from netgent.pipeline.vacancies import vacancies
    from netgent.traces.store import open_store

    with tempfile.TemporaryDirectory() as folder:
        copy_example_project(project := Path(folder))
        example = project / "include/campaigns/daily-video.yaml"
        for number in range(CAMPAIGNS):
            text = example.read_text().replace("name: daily-video", f"name: c{number}")
            example.with_stem(f"c{number}").write_text(text)
        tries = [parse(project) for _ in range(5)]
        seconds = statistics.median(parsed.seconds for parsed in tries)
        heavy = HEAVY & tries[0].modules
        print(f"{len(tries[0].dags)} DAGs parse in {seconds:.2f} s; heavy imports: {heavy or None}")

        started = time.perf_counter()
        plan = plan_file(example, Overrides(runs=5000), "monday")
        ledger = Ledger(open_store(f"{folder}/store"), plan)
        ledger.save_plan()
        slots = [vacancy.slot for vacancy in vacancies(ledger)]
        batches = [ledger.save_batch(batch) for batch in plan.batches(slots, 1024)]
        planning_s = time.perf_counter() - started
        print(f"{len(slots):,} runs plan in {planning_s:.2f} s, as {len(batches):,} stored batches")
    assert not tries[0].errors and not heavy and seconds < 1
    assert planning_s < 2 and len(batches) <= 1024


if __name__ == "__main__":
    _parse_here(Path(sys.argv[1])) if sys.argv[1:] else main()
