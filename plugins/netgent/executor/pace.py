"""The seeded choices of a run: how long it thinks, how it types, and what it picks."""

import random

from netgent.states.run import PaceName


class Pace:
    def __init__(self, name: PaceName, seed: int) -> None:
        self._human = name == "human"
        self._rhythm = random.Random(f"rhythm {seed}")
        self._seed = seed

    def begin(self, moment: str) -> None:
        """Keeps each action's timing the same whichever interrupts came before it."""
        self._rhythm.seed(f"rhythm {self._seed} {moment}")

    def draw(self, moment: str) -> float:
        return random.Random(f"pick {self._seed} {moment}").random()

    def thinking_s(self) -> float:
        return min(self._rhythm.lognormvariate(-0.4, 0.45), 3.0) if self._human else 0.0

    def key_gaps_s(self, length: int) -> list[float] | None:
        if not self._human or length > 500:
            return None
        return [min(self._rhythm.lognormvariate(-2.3, 0.35), 0.5) for _ in range(length)]

    def scroll(self, screen_px: float) -> tuple[float, float]:
        """The next turn of the wheel: how far, and the pause after it."""
        if not self._human:
            return screen_px, 0.05
        return screen_px * self._rhythm.uniform(0.2, 0.6), self._rhythm.uniform(0.15, 0.9)
