"""The sixteen MiniWoB++ tasks, each given its own goal sentence, as the tasks score them."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from netgent.browser.launch import find_browser
from netgent.lab.apps.miniwob import TASKS, miniwob
from netgent.pipeline.jobs import Job
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--first-seed", type=int, default=1000)
    options.add_argument("--seeds", type=int, default=10)
    options.add_argument("tasks", nargs="*", default=TASKS)
    given = options.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    episodes = [(task, seed) for task in given.tasks for seed in seeds]
    solved, falsely_completed = Counter(), 0
    with tempfile.TemporaryDirectory() as folder, miniwob(Path(folder)) as site:
        settings = Settings.from_env({"NETGENT_HOME": folder})
        for (task, seed), goal in sorted(site.goals(episodes, find_browser()).items()):
            workflow = Path(folder, f"{task}-{seed}.yaml")
            start = site.task_url(task, seed)
            workflow.write_text(json.dumps({"start": start, "patience": 3, "steps": goal}))
            earlier = len(site.ended())
            report = synthesize(Job(workflow), settings)
            rewards = [episode.reward for episode in site.ended()[earlier:]]
            right = rewards == [1] * len(report.runs)
            solved[task] += report.ok and right
            falsely_completed += report.ok and not right
            if not (report.ok and right):
                why = report.reason.partition("yaml")[2].rpartition("\n  The page")[0]
                print(f"{task} {seed}: {goal}\n  {report.outcome}, rewards {rewards} {why}")
    for task in given.tasks:
        print(f"{task:20} {solved[task]}/{given.seeds}")
    print(f"Solved {solved.total()} of {len(episodes)}.")
    print(f"Reported completed but scored wrong: {falsely_completed}.")


if __name__ == "__main__":
    main()
