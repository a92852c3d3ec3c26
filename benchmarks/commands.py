"""The CPU time of each command, API call and operator, on a small input and on a large one.

The argument is a folder in which the generated stores are kept for the next time.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks._stores import CAMPAIGN, add_runs, large_store
from netgent.api import NetGent, Selection
from netgent.campaigns.records import Attempt, SlotRecord
from netgent.pipeline.campaigns import Overrides, plan_file
from netgent.pipeline.ledger import Ledger
from netgent.repository.revisions import open_repository
from netgent.settings import Settings
from netgent.states.run import Outcome
from netgent.traces.catalog import find_traces
from netgent.traces.store import open_store
from tests.repository.samples import revision

NETGENT = Path(sys.executable).with_name("netgent")
PERIOD, RUN = "filled", "run-00000007"


class Size(NamedTuple):
    traces: int
    new_traces: int
    revisions: int

    @property
    def runs(self) -> int:
        """Those of the campaign and of the dataset."""
        return self.traces // 10


SIZES = (Size(1000, 2, 50), Size(100_000, 20, 5000))
Timed = Iterator[tuple[str, Callable[[], object]]]


def prepare(home: Path, size: Size) -> None:
    """A store, a repository, and a campaign whose period is filled."""
    large_store(home / "store", size.traces)
    settings = Settings.from_env()
    with open_repository(settings.database_url) as repository:
        repository.save(revision(f"Go {n}", rule_key=f"rule{n}") for n in range(size.revisions))
    (home / "flow.yaml").write_text("app: app0\nstart: https://example.test\nsteps: Click Go")
    campaign = f"name: {CAMPAIGN}\nworkflows: [flow]\nruns_per_cell: {size.runs}"
    (home / "campaign.yaml").write_text(campaign)
    store = open_store(settings.store)
    ledger = Ledger(store, plan_file(home / "campaign.yaml", Overrides(), PERIOD))
    for slot, trace in zip(ledger.plan.slots(), find_traces(store, app="app0"), strict=True):
        done = {"outcome": Outcome.COMPLETED, "valid": True, "uri": store.uri(trace.key)}
        ledger.save_record(slot, SlotRecord((Attempt(plan="", start_s=trace.start_s, **done),)))


def commands(home: Path, scratch: Path, size: Size) -> Timed:
    def command(line: str, **env: str) -> tuple[str, Callable[[], object]]:
        words = [word.format(home=home, scratch=scratch) for word in line.split()]
        return (
            f"netgent {line.replace('{home}/', '').replace('{scratch}/', '')}",
            lambda: subprocess.run(
                [NETGENT, *words], env=os.environ | env, check=True, capture_output=True
            ),
        )

    add_runs(scratch / "new", size.new_traces)
    yield "netgent features, of new traces", command("features", NETGENT_STORE=f"{scratch}/new")[1]
    with open_repository(Settings.from_env().database_url) as repository:
        name = repository.revisions()[0].id[:12]
    yield "netgent states show ID", command(f"states show {name}")[1]
    yield from map(
        command,
        [
            *("--help", "init {scratch}/project", "doctor"),
            *("runs", "runs --json", "runs --app app0", f"runs {RUN}", "features"),
            *("report", f"report {CAMPAIGN}", f"report {RUN}"),
            f"collect {{home}}/campaign.yaml --period {PERIOD} --dry-run",
            f"collect {{home}}/campaign.yaml --period {PERIOD}",
            *("dataset --app app0", "train"),
            *(f"dataset default --export {k} --out {{scratch}}/{k}" for k in ("csv", "numpy")),
            *("states list", "states prune --dry-run", "states export {scratch}/states"),
            "states import {scratch}/states",
        ],
    )


def calls() -> Timed:
    """The other methods of `NetGent` call what the command of their name does."""
    project = NetGent()
    yield "NetGent.runs", project.runs
    yield "NetGent.features, of the campaign", lambda: project.features(Selection(app=("app0",)))
    yield "NetGent.load", project.load


def operators(home: Path) -> Timed:
    from netgent.airflow import operators

    context = {
        "outlet_events": defaultdict(SimpleNamespace),
        "triggering_asset_events": defaultdict(list),
    }
    results = {}

    def operator(name: str, **arguments: object) -> tuple[str, Callable[[], None]]:
        def run() -> None:
            task = getattr(operators, f"{name}Operator")(task_id=name, **arguments)
            results[name] = task.run(context, Settings.from_env())

        return f"{name}Operator", run

    yield operator("CompileWorkflow", workflow=home / "campaign.yaml", period=PERIOD)
    for name in ("SynthesizeStates", "PlanBatches", "Replay", "PublishTraces", "CheckQuota"):
        yield operator(name, plan=results["CompileWorkflow"])
    yield operator("ExtractFeatures", traces=results["Replay"])
    yield operator("BuildDataset", recipe={"name": "dag", "selection": {"app": ["app0"]}})
    yield operator("TrainModel", dataset="dag")


def cpu_s(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def main(folder: Path) -> None:
    os.environ["AIRFLOW_HOME"] = str(folder / "airflow")
    os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"] = "WARNING"
    os.environ["AIRFLOW_CONN_NETGENT_APP_APP0"] = json.dumps({"conn_type": "generic"})
    for size in SIZES:
        os.environ["NETGENT_HOME"] = str(home := folder / str(size.traces))
        if not home.exists():
            prepare(home, size)
        shutil.rmtree(home / "store/datasets", ignore_errors=True)
        print(f"\n{size}, with {size.runs:,} runs in the campaign and the dataset")
        with tempfile.TemporaryDirectory() as scratch:
            for group in (commands(home, Path(scratch), size), calls(), operators(home)):
                for name, work in group:
                    began, taken = time.monotonic(), cpu_s(work)
                    elapsed = time.monotonic() - began
                    print(f"{name:<58}{taken:7.2f} s of CPU{elapsed:7.2f} s elapsed", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as default:
        main(Path(sys.argv[1] if sys.argv[1:] else default).absolute())
