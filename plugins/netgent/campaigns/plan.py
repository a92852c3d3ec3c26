"""What a campaign asks for in one period, down to each run, and the order to do it in."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from msgspec import Struct

from netgent.campaigns.file import Lane, RunOptions
from netgent.campaigns.inputs import Row
from netgent.network.conditions import Condition
from netgent.workflow.values import digest

FORMAT = 1
USUAL_BATCH_SIZE = 25
FEWEST_BATCHES = 8


class Target(Struct, frozen=True, kw_only=True):
    """One workflow at one version of its app: what a program is made for."""

    id: str
    path: str
    workflow: str
    app: str
    version: str
    params: dict[str, str]
    takes: tuple[str, ...]
    """The names of all its parameters."""
    secrets: tuple[str, ...]
    lane: Lane
    max_parallel: int | None

    def __str__(self) -> str:
        return f"{self.workflow} ({self.version})"


class Cell(Struct, frozen=True):
    id: str
    target: Target
    condition: Condition


class Slot(Struct, frozen=True):
    """The place of one valid run in a cell's quota. Attempts are made until it is filled."""

    cell: Cell
    number: int

    @property
    def id(self) -> str:
        return f"{self.cell.id}-{self.number}"


class Plan(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    """New for each call, while the slots stay the same throughout a period."""
    campaign: str
    period: str
    cells: tuple[Cell, ...]
    runs_per_cell: int
    inputs: dict[str, tuple[Row, ...]] = {}
    seed: str = "0"
    rounds: int = 1
    refill_failures: bool = True
    """Whether to try again after any outcome, or only after drift has been repaired."""
    batch_size: int | None = None
    max_parallel_per_account: int = 1
    options: RunOptions = RunOptions()
    label: str = "workflow"
    split: str = "run"
    problems: tuple[str, ...] = ()
    """Why each workflow that was left out is."""
    warnings: tuple[str, ...] = ()

    @property
    def targets(self) -> list[Target]:
        return list({cell.target.id: cell.target for cell in self.cells}.values())

    @property
    def apps(self) -> set[str]:
        return {cell.target.app for cell in self.cells}

    def slots(self) -> Iterator[Slot]:
        """Every cell once in a shuffled order, and again, so that no cell owns a time of day."""
        random, cells = Random(f"{self.seed}:{self.period}"), list(self.cells)
        for number in range(self.runs_per_cell):
            random.shuffle(cells)
            yield from (Slot(cell, number) for cell in cells)

    def slots_named(self, ids: Sequence[str]) -> list[Slot]:
        cells = {cell.id: cell for cell in self.cells}
        return [Slot(cells[cell], int(number)) for cell, number in (id_.split("-") for id_ in ids)]

    def row(self, slot: Slot, failures: int = 0) -> Row:
        """The slot's inputs. All cells of a workflow draw alike, so inputs tell nothing of them.

        After every second failure another row is drawn, in case this one is at fault.
        """
        workflow = slot.cell.target.workflow
        if not (rows := self.inputs.get(workflow)):
            return {}
        order = _shuffled(len(rows), f"{self.seed}:{self.period}:{workflow}")
        return rows[order[(slot.number + failures // 2 * self.runs_per_cell) % len(rows)]]

    def run_seed(self, slot: Slot, attempt: int) -> int:
        if self.options.first_seed is not None:
            return self.options.first_seed + slot.number + attempt * self.runs_per_cell
        return int(digest([self.seed, self.campaign, self.period, slot.id, attempt])[:7], 16)

    def batches(self, slots: Sequence[Slot], most: int) -> list[Sequence[Slot]]:
        """Large enough to be worth a task, yet enough of them to keep a pool busy."""
        size = self.batch_size or min(USUAL_BATCH_SIZE, math.ceil(len(slots) / FEWEST_BATCHES))
        size = max(size, math.ceil(len(slots) / most), 1)
        return [slots[start : start + size] for start in range(0, len(slots), size)]


@lru_cache(maxsize=64)
def _shuffled(count: int, seed: str) -> list[int]:
    return Random(seed).sample(range(count), count)


def nearest_first(versions: Sequence[Target], proven: set[str]) -> list[Target]:
    """One workflow's versions as listed, reordered so that each follows a proven neighbour."""
    anchors = [place for place, target in enumerate(versions) if target.id in proven] or [0]
    order = sorted(range(len(versions)), key=lambda place: min(abs(place - a) for a in anchors))
    return [versions[place] for place in order]
