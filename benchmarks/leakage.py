"""Plants leaks in made-up datasets, and counts how often the audit catches them."""

import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from netgent.datasets.recipe import Recipe
from netgent.datasets.stored import load_dataset, load_model
from netgent.pipeline.datasets import build_dataset
from netgent.pipeline.train import train_model
from netgent.settings import Settings
from netgent.traces.store import DirectoryStore
from tests.datasets.samples import DAY_NS, SIZES, add_run, fill, traffic

SEEDS = 10


def trial(seed: int, folder: Path) -> dict[str, float]:
    fill(store := DirectoryStore(folder), ports={"chat": 8443}, seed=seed)
    settings = Settings.from_env({"NETGENT_STORE": store.root})

    def flagged(**recipe: object) -> bool:
        return bool(load_dataset(build_dataset(settings, Recipe(seed=seed, **recipe))).audit.leaks)

    results = {"clean datasets called leaky": flagged()}
    scores = load_model(train_model(settings, seed=seed)).scores
    results["balanced accuracy"] = scores.balanced_accuracy
    results["the same on shuffled labels (chance is 50%)"] = scores.shuffled_balanced_accuracy
    results["caught: an input port that names the class"] = flagged(keep=("ports",))
    original = traffic(f"{seed} 0", SIZES["chat"], port=8443)
    add_run(store, "copy", "chat", [(time_ns + DAY_NS, frame) for time_ns, frame in original])
    results["caught: a training run copied into the test day"] = flagged(split="day")
    return results


if __name__ == "__main__":
    figures = defaultdict(list)
    for seed in range(SEEDS):
        with tempfile.TemporaryDirectory() as scratch:
            for name, value in trial(seed, Path(scratch)).items():
                figures[name].append(value)
    print(f"Means over {SEEDS} stores of 16 runs in two classes")
    for name, values in figures.items():
        print(f"  {name}: {statistics.mean(values):.1%} ({min(values):.0%} to {max(values):.0%})")
