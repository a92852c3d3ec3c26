"""Three days of a campaign under the real scheduler, with the site redesigned on the second."""

import time

from benchmarks._airflow import deployment, scratch
from netgent.airflow.names import campaign_dag_id
from netgent.lab.s3 import s3_server
from netgent.lab.streambox.site import streambox

DAG = campaign_dag_id("daily")
CAMPAIGN = "workflows: [sports-replay]\nconditions: [fibre, dsl]\nruns_per_cell: 2\n"
QUOTA = 4


def main() -> None:
    with (
        scratch() as home,
        s3_server(home / "s3") as s3,
        streambox(home, pin="always", banner="always") as site,
        deployment(
            home,
            s3,
            {"include/campaigns/daily.yaml": CAMPAIGN},
            slots={"netgent_media": 1},
            without=["dags/training.py"],
        ) as it,
    ):
        repaired = []
        for day in (1, 2, 3):
            site.switch(look="classic" if day == 1 else "redesigned")
            started = time.time()
            run = it.airflow.trigger(DAG, logical_date=f"2026-03-0{day}T00:00:00Z")
            state, summary = it.airflow.finish(DAG, run), it.summary(DAG, run)
            traces = [trace for trace in it.traces() if trace.labels["period"] == run]
            valid = [trace for trace in traces if trace.valid]
            repaired += summary.changes[0].repaired
            print(
                f"day {day}: {state} in {time.time() - started:.0f} s, {len(valid)} valid of "
                f"{len(traces)} traces, repaired {list(summary.changes[0].repaired)}"
            )
            assert state == "success" and len(valid) == QUOTA
            assert all(trace.start_s > started for trace in traces), "not the real capture time"

        # Synthesis has sessions of its own. A trace with more than one would hold its traffic.
        traces, visits = it.traces(), site.visits()
        spans = [(trace.capture.started_s, trace.capture.stopped_s) for trace in traces]
        sessions = [sum(start <= v.start_s <= stop for v in visits) for start, stop in spans]
        print(f"{len(visits)} sessions; in each of {len(traces)} traces: {set(sessions)}")
        assert repaired == ["Sign in"] and set(sessions) == {1}

        logs = (home / "airflow/logs").glob("dag_id=*/**/*.log")
        told = sum(log.read_text().count("Drift in s3://") for log in logs)
        assert told == sum(trace.outcome == "drifted" for trace in traces) > 0, "on_drift"

        clear = {"dry_run": False, "only_failed": False, "dag_run_id": run}
        it.airflow.call("POST", f"/dags/{DAG}/clearTaskInstances", json=clear)
        state = it.airflow.finish(DAG, run)
        print(f"day 3 cleared: {state}, {len(it.traces()) - len(traces)} more traces")
        assert state == "success" and it.traces() == traces


if __name__ == "__main__":
    main()
