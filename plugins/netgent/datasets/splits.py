"""Decides which runs are held out for testing. A run and its participants are never divided."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

from netgent.datasets.recipe import SPLITS, Recipe
from netgent.errors import InputError
from netgent.traces.manifest import Manifest


def run_facts(run: Manifest) -> dict[str, str | None]:
    return {**run.labels, **run.partitions, "category": run.category, "run": run.party}


def held_out(runs: Sequence[Manifest], recipe: Recipe) -> set[str]:
    """The keys of the test runs."""

    def unit(run: Manifest) -> str:
        return str(run_facts(run)[SPLITS[recipe.split]])

    if absent := set(recipe.hold_out) - set(map(unit, runs)):
        raise InputError(f'No selected run has the {recipe.split} "{min(absent)}" to hold out.')
    if recipe.hold_out:
        test = [run for run in runs if unit(run) in recipe.hold_out]
    elif recipe.split == "run":
        classes = _grouped(runs, lambda run: run_facts(run).get(recipe.label, run.workflow))
        drawn = {run.party for group in classes for run in _drawn(group, recipe)}
        test = [run for run in runs if run.party in drawn]
    else:
        # Each app counts its own versions.
        test = []
        for group in _grouped(runs, lambda run: recipe.split == "version" and run.app):
            units = sorted(set(map(unit, group)), key=natural_order)
            last = units[len(units) - _test_count(len(units), recipe) :]
            test += [run for run in group if unit(run) in last]
    if not 0 < len(test) < len(runs):
        each = " of each class" * (recipe.split == "run")
        raise InputError(
            f"A split by {recipe.split} needs two or more {recipe.split}s{each}, and some left "
            "for training. Collect more, or split by something else."
        )
    return {run.key for run in test}


def natural_order(name: str) -> list[str | int]:
    """Puts 4.10 after 4.2."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))]


def _test_count(count: int, recipe: Recipe) -> int:
    return min(max(round(count * recipe.test_share), 1), count - 1)


def _drawn(runs: Sequence[Manifest], recipe: Recipe) -> list[Manifest]:
    """Cells take turns to give a run, so that the test covers as many as it can."""
    parties = {run.party: run for run in reversed(runs)}.values()
    shuffled = sorted(
        parties, key=lambda r: hashlib.sha256(f"{recipe.seed} {r.key}".encode()).digest()
    )
    cells = _grouped(shuffled, lambda run: (run.workflow, run.app_version, run.condition.name))
    turns = [run for run in chain.from_iterable(zip_longest(*cells)) if run]
    return turns[: _test_count(len(parties), recipe)]


def _grouped(runs: Iterable[Manifest], key: Callable[[Manifest], object]) -> list[list[Manifest]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())
