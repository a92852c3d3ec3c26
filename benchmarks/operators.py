"""The manual's own DAG under the real scheduler: whole, killed, and with bad input."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks._airflow import SIGN_IN, deployment, scratch
from netgent.airflow.client import run_path
from netgent.lab.s3 import s3_server
from netgent.lab.streambox.site import streambox

DAG = "five_runs"
WORKFLOW = "include/workflows/watch.yaml"


def main() -> None:
    manual = (Path(__file__).parents[1] / "docs/airflow.md").read_text()
    example = manual.split("```python\n")[1].split("```")[0].replace("runs=5", "runs=2, retries=3")
    with scratch() as home, s3_server(home / "s3") as s3, streambox(home, banner="never") as site:
        workflow = home / "project" / WORKFLOW
        files = {
            "dags/own.py": example.replace("/study/watch.yaml", str(workflow)),
            WORKFLOW: SIGN_IN.format(category="browsing", wait_s=15),
        }
        slots = {"netgent_browser": 1}
        with deployment(home, s3, files, slots=slots, without=["dags/training.py"]) as it:
            airflow = it.airflow

            def task(run: str, name: str) -> dict:
                return airflow.call("GET", f"{run_path(DAG, run)}/taskInstances/{name}")

            state = airflow.finish(DAG, airflow.trigger(DAG, {"link": "cable"}))
            traces = [(trace.condition.name, trace.valid) for trace in it.traces()]
            print(f"whole: {state}, {traces}")
            assert state == "success" and traces == [("cable", True)] * 2

            run = airflow.trigger(DAG)
            airflow.wait(lambda: task(run, "replay")["state"] == "running", "the replay", 300)
            visits = len(site.visits())
            airflow.wait(lambda: len(site.visits()) > visits, "a run", 120)
            started, before = time.monotonic(), _run_processes()
            path = f"{run_path(DAG, run)}/taskInstances/replay"
            airflow.call("PATCH", path, json={"new_state": "failed"})
            airflow.wait(lambda: _gone(before), "the run's processes to end", 60)
            print(
                f"marked failed: {len(before)} processes gone in {time.monotonic() - started:.0f} s"
            )
            assert before and len(it.traces()) == 2
            airflow.wait(lambda: not list(it.store.keys("leases/")), "its leases to go", 15)

            workflow.write_text("strat: nowhere")
            state = airflow.finish(DAG, run := airflow.trigger(DAG))
            print(f"bad input: {state} after {task(run, 'compile')['try_number']} of 4 tries")
            assert (state, task(run, "compile")["try_number"]) == ("failed", 1)


def _run_processes() -> list[psutil.Process]:
    """Our descendants that are in a network namespace other than ours."""
    ours, found = Path("/proc/self/ns/net").readlink(), []
    for child in psutil.Process().children(recursive=True):
        with suppress(OSError):
            if Path(f"/proc/{child.pid}/ns/net").readlink() != ours:
                found.append(child)
    return found


def _gone(processes: list[psutil.Process]) -> bool:
    """Asked of each process, since an orphan is no longer a descendant."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


if __name__ == "__main__":
    main()
