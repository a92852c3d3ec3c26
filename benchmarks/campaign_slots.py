"""How much of a pool's time goes to runs, in a campaign of 100 runs of 10 seconds."""

import statistics
from datetime import datetime

from benchmarks._airflow import SIGN_IN, deployment, most_at_once, scratch
from netgent.airflow.names import campaign_dag_id
from netgent.lab.s3 import s3_server
from netgent.lab.streambox.site import streambox

DAG = campaign_dag_id("hundred")
SLOTS = 2
FILES = {
    "include/workflows/test/idle.yaml": SIGN_IN.format(category="browsing", wait_s=9),
    "include/campaigns/hundred.yaml": "workflows: [test/idle]\nruns_per_cell: 100\npace: none",
}


def main() -> None:
    with (
        scratch() as home,
        s3_server(home / "s3") as s3,
        streambox(home, banner="never"),
        deployment(
            home, s3, FILES, slots={"netgent_browser": SLOTS}, without=["dags/features.py"]
        ) as it,
    ):
        state = it.airflow.finish(DAG, run := it.airflow.trigger(DAG), 3600)
        traces = it.traces()
        tasks = [t for t in it.airflow.tasks(DAG, run) if t["map_index"] >= 0]
        # A task holds its slot from being queued.
        held_s = sum(_time(task["end_date"]) - _time(task["queued_when"]) for task in tasks)
        lengths = [trace.end_s - trace.start_s for trace in traces]
        sizes = [sum(file.bytes for file in trace.files.values()) for trace in traces]
        print(
            f"{state}: {sum(trace.valid for trace in traces)} valid of {len(traces)} traces in "
            f"{len(tasks)} tasks, at most {most_at_once(traces)} at once in a pool of {SLOTS}\n"
            f"a run lasts {statistics.mean(lengths):.1f} s, holds a slot for "
            f"{held_s / len(traces):.1f} s and stores {statistics.mean(sizes) / 1e3:.0f} kB\n"
            f"{sum(lengths) / held_s:.1%} of the replay tasks' slot time is spent in runs"
        )
        assert state == "success" and sum(trace.valid for trace in traces) == 100
        assert most_at_once(traces) == SLOTS and sum(lengths) / held_s >= 0.85


def _time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


if __name__ == "__main__":
    main()
