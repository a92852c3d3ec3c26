"""Every shipped workflow, synthesized with no model, replayed, and confirmed by its app.

Then a model is trained on the traces to tell the five categories apart.
"""

import argparse
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import msgspec

from benchmarks._trials import Run, Trial, app_of, try_workflow
from benchmarks._witnesses import CASES
from netgent.datasets.documents import Scores
from netgent.datasets.recipe import Recipe
from netgent.datasets.stored import load_model
from netgent.lab.registry import find_app
from netgent.pipeline.datasets import build_dataset
from netgent.pipeline.features import extract_features
from netgent.pipeline.train import train_model
from netgent.settings import Settings
from netgent.traces.catalog import Selection, trace_keys
from netgent.traces.store import open_store
from netgent.workflow.file import load_workflow

CATEGORIES = ("video-on-demand", "live-streaming", "conferencing", "social", "scraping")
WORKFLOWS = [
    path
    for category in (*CATEGORIES, "productivity")
    for path in sorted(Path("include/workflows", category).glob("*.yaml"))
]


def result_file(home: Path, workflow: Path) -> Path:
    return home / "trials" / f"{workflow.stem}.json"


def kept_trial(home: Path, workflow: Path) -> Trial | None:
    file = result_file(home, workflow)
    return msgspec.json.decode(file.read_bytes(), type=Trial) if file.exists() else None


def forget_traces(home: Path, workflow: Path) -> None:
    """Those of an interrupted trial would be trained on while their app is held out."""
    store = open_store(Settings.from_env({"NETGENT_HOME": str(home)}).store)
    for key in list(trace_keys(store, Selection(workflow=(workflow.stem,)))):
        shutil.rmtree(store.uri(key))


def try_app(workflows: list[Path], home: Path, runs: int) -> None:
    """One after another, so that all that the app sees belongs to one run."""
    app, version = find_app(app_of(workflows[0]))
    with app.start(home, version, None) as site:
        for path in workflows:
            forget_traces(home, path)
            trial = try_workflow(path, CASES[path.stem], site, home, runs)
            result_file(home, path).write_bytes(msgspec.json.encode(trial))
            print(f"{path.stem}:", *trial.problems or ["ok"], file=sys.stderr, flush=True)


def try_all(workflows: list[Path], home: Path, runs: int, parallel: int) -> None:
    by_app = defaultdict(list)
    for path in workflows:
        by_app[app_of(path)].append(path)
    with ProcessPoolExecutor(parallel) as pool:
        longest_first = sorted(by_app.values(), key=len, reverse=True)
        list(pool.map(partial(try_app, home=home, runs=runs), longest_first))


def print_table(trials: list[Trial]) -> None:
    print("| Workflow | App | States | Confirmed | Seconds | Packets | kB |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for trial in trials:
        good = [run for run in trial.runs if not run.problem]
        traffic = zip(*((run.seconds, run.packets, run.bytes / 1e3) for run in good), strict=True)
        print(
            f"| {trial.category}/{trial.name} | {trial.app} | {trial.states}",
            f"| {len(good)}/{len(trial.runs)} |",
            *(f"{median(figures):,.0f} |" for figures in traffic),
        )
    runs = [run for trial in trials for run in trial.runs]
    print(
        f"\n{sum(not trial.problems for trial in trials)} of {len(trials)} workflows passed.",
        f"{sum(not run.problem for run in runs)} of {len(runs)} replays were valid and confirmed.",
    )


def scores(settings: Settings, name: str, held_out: list[Run]) -> Scores:
    ids = tuple(run.run_id for run in held_out if run.run_id)
    selection = Selection(category=CATEGORIES)
    recipe = Recipe(name=name, selection=selection, label="category", hold_out=ids)
    model = load_model(train_model(settings, build_dataset(settings, recipe)))
    for leak in model.audit.leaks:
        print(f"  {name}, by the audit: {leak}")
    return model.scores


def print_scores(trials: list[Trial], home: Path) -> None:
    settings = Settings.from_env({"NETGENT_HOME": str(home)})
    extract_features(settings)
    trials = [trial for trial in trials if trial.category in CATEGORIES]
    got = scores(settings, "runs", [run for trial in trials for run in trial.runs[-1:]])
    print(
        f"\nEach workflow's last run held out: {got.accuracy:.1%} of flows right",
        f"(the commonest class: {got.majority_accuracy:.1%}), balanced {got.balanced_accuracy:.1%}",
        f"(shuffled labels: {got.shuffled_balanced_accuracy:.1%})",
    )
    for each in got.classes:
        print(f"  {each.name}: recall {each.recall:.1%} of {each.rows} flows")
    print("\nEach app held out in turn:")
    right, rows = defaultdict(float), defaultdict(int)
    for app in sorted({trial.app for trial in trials}):
        runs = [run for trial in trials if trial.app == app for run in trial.runs]
        got = scores(settings, f"without-{app}", runs)
        print(f"  {app}: {got.accuracy:.1%} of {sum(each.rows for each in got.classes)} flows")
        for each in got.classes:
            right[each.name] += each.recall * each.rows
            rows[each.name] += each.rows
    recalls = {name: right[name] / rows[name] for name in CATEGORIES}
    print(
        f"In all: {sum(right.values()) / sum(rows.values()):.1%} of flows right,",
        f"balanced {sum(recalls.values()) / len(recalls):.1%}",
    )
    for name, recall in recalls.items():
        print(f"  {name}: recall {recall:.1%} of {rows[name]} flows")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workflows, apps or categories; all by default")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--parallel", type=int, default=2, help="how many apps run at once")
    parser.add_argument("--keep", type=Path, help="a folder for the traces, and to resume from")
    return parser.parse_args()


def main() -> bool:
    options = arguments()
    chosen = [
        path
        for path in WORKFLOWS
        if not options.names or {path.stem, path.parent.name, app_of(path)} & set(options.names)
    ]
    if not chosen:
        sys.exit(f"No workflow, app or category is called {' or '.join(options.names)}.")
    with ExitStack() as stack:
        home = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).absolute()
        (home / "trials").mkdir(parents=True, exist_ok=True)
        due = [path for path in chosen if not kept_trial(home, path)]
        # A call of several browsers needs the machine to itself, or its traces are not valid.
        calls = [path for path in due if len(load_workflow(path).setting.participants) > 1]
        try_all([path for path in due if path not in calls], home, options.runs, options.parallel)
        try_all(calls, home, options.runs, 1)
        trials = [kept_trial(home, path) for path in chosen]
        print_table(trials)
        if not options.names and options.runs > 1:
            print_scores(trials, home)
    return not any(trial.problems for trial in trials)


if __name__ == "__main__":
    sys.exit(not main())
