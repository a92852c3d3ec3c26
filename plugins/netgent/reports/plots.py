"""Where the marks of a plot go. The templates draw them, and escape their text."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 860, 170
_MOST_TICKS, _CHARACTER_WIDTH = 8, 7.5


class Tick(NamedTuple):
    at: float
    text: str


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    kind: str
    title: str
    text: str = ""


class Plot(NamedTuple):
    title: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    boxes: list[Box]
    lines: dict[str, str]
    """An SVG path by name."""
    legend: tuple[str, ...]


class Band(NamedTuple):
    start_s: float
    end_s: float
    name: str


def time_plot(
    title: str,
    series: Mapping[str, Sequence[tuple[float, float | None]]],
    bands: Sequence[Band],
    end_s: float,
) -> Plot:
    """Each value holds until the next, and None leaves a gap."""
    values = _round_steps(max((y or 0 for line in series.values() for _, y in line), default=0), 4)
    end_s = max(end_s, 1e-3)

    def x_of(time_s: float) -> float:
        return round(WIDTH * min(max(time_s / end_s, 0), 1), 1)

    lines = {}
    for name, points in series.items():
        path, drawing = [], False
        for time_s, value in points:
            path += [f"H{x_of(time_s)}"] * drawing
            if value is not None:
                y = _y_of(value, values[-1])
                path.append(f"V{y}" if drawing else f"M{x_of(time_s)} {y}")
            drawing = value is not None
        lines[name] = "".join(path + [f"H{WIDTH}"] * drawing)
    boxes, outer, reached_s = [], 0, -math.inf
    for start_s, stop_s, name in bands:
        x, width = x_of(start_s), round(x_of(stop_s) - x_of(start_s), 1)
        hint = f"{name}: {start_s:.2f} to {stop_s:.2f} s"
        if stop_s <= reached_s:
            boxes.append(Box(x, 0, width, HEIGHT, "interrupt", hint))
        else:
            boxes.append(Box(x, 0, width, HEIGHT, f"band{outer % 2}", hint, _fitted(name, width)))
            outer, reached_s = outer + 1, stop_s
    x_ticks = [Tick(x_of(s), f"{s:g} s") for s in _round_steps(end_s, _MOST_TICKS) if s <= end_s]
    return Plot(title, x_ticks, _y_ticks(values), boxes, lines, tuple(series))


def stacked_bars(title: str, bars: Mapping[str, Mapping[str, int]], kinds: Sequence[str]) -> Plot:
    values = _round_steps(max(4, *(sum(bar.values()) for bar in bars.values())), 4)
    slot = WIDTH / max(len(bars), 1)
    width, boxes, ticks = min(0.8 * slot, 70), [], []
    for number, (name, bar) in enumerate(bars.items()):
        middle, below = (number + 0.5) * slot, 0
        if number % math.ceil(len(bars) / _MOST_TICKS) == 0:
            ticks.append(Tick(middle, name))
        for index, kind in enumerate(kinds):
            if count := bar.get(kind, 0):
                below += count
                size = (width, HEIGHT * count / values[-1])
                corner = (middle - width / 2, _y_of(below, values[-1]))
                boxes.append(Box(*corner, *size, f"series{index}", f"{name}: {count} {kind}"))
    return Plot(title, ticks, _y_ticks(values), boxes, {}, tuple(kinds))


def _round_steps(largest: float, most: int) -> list[float]:
    """From zero to at least `largest`, in steps of 1, 2 or 5 times a power of ten."""
    largest = largest or 1
    power = 10.0 ** math.floor(math.log10(largest / most))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * most >= largest)
    return [step * number for number in range(math.ceil(largest / step) + 1)]


def _y_of(value: float, top: float) -> float:
    return round(HEIGHT * (1 - value / top), 1)


def _y_ticks(values: list[float]) -> list[Tick]:
    return [Tick(_y_of(value, values[-1]), f"{value:g}") for value in values]


def _fitted(text: str, width: float) -> str:
    room = int((width - 4) / _CHARACTER_WIDTH)
    return text if len(text) <= room else (text[: room - 1] + "…") * (room > 3)
