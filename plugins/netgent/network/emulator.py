"""Rate, queue, delay, jitter and loss between TAP devices, measured as they are applied.

This runs in user space because many kernels, those of most virtual machines among them, lack netem.
"""

import math
import os
import select
import time
from bisect import bisect_right
from collections import deque
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

_FRAME_BYTES = 1514
_DEFAULT_QUEUE_S, _DEFAULT_QUEUE_PACKETS = 0.05, 16
_READS_PER_TURN = 32  # Few enough that a burst one way does not hold up deliveries.


class Stage:
    """One direction's settings during one step, and the tally of what it then did."""

    def __init__(self, step: Mapping[str, Any], direction: str) -> None:
        self.rate_bps: float = step[f"{direction}_bps"] or math.inf
        self.delay_s: float = step["rtt_ms"] / 2e3
        self.loss: float = step["loss"]
        # A line between uniform knots of this height, each way, gives the deviation asked for.
        self.swing_s: float = 1.5 * step["jitter_ms"] / 1e3
        self.queue_packets: float = step["queue_packets"] or math.inf
        self.queue_s: float = (step["queue_ms"] or math.inf) / 1e3
        if not (step["queue_packets"] or step["queue_ms"]):
            floor_s = _DEFAULT_QUEUE_PACKETS * _FRAME_BYTES * 8 / self.rate_bps
            self.queue_s = max(2 * self.delay_s, _DEFAULT_QUEUE_S, floor_s)
        self.offered = self.lost = self.overflowed = self.delivered = self.backlogged_bytes = 0
        self.delay_sum = self.delay_squares = self.late_sum = self.backlogged_s = 0.0

    def measured(self) -> dict[str, float | None]:
        count = self.delivered or 1
        mean = self.delay_sum / count
        deviation = math.sqrt(max(self.delay_squares / count - mean**2, 0))
        busy_s = self.backlogged_s
        return {
            "offered": self.offered,
            "lost": self.lost,
            "overflowed": self.overflowed,
            "delay_ms": round(mean * 1e3, 3) if self.delivered else None,
            "late_ms": round(self.late_sum / count * 1e3, 3) if self.delivered else None,
            "jitter_ms": round(deviation * 1e3, 3) if self.delivered else None,
            "rate_bps": round(self.backlogged_bytes * 8 / busy_s) if busy_s > 0 else None,
            "backlogged_s": round(busy_s, 6),
        }


class Lane:
    """One direction: a drop-tail queue, a wire of some rate, then a delay. It does no I/O."""

    def __init__(self, steps: Sequence[Mapping[str, Any]], direction: str, seed: int) -> None:
        self.stages = [Stage(step, direction) for step in steps]
        self._starts = [step["at_s"] for step in steps]
        self._losses = Random(f"{seed} {direction} loss")
        self._swings = Random(f"{seed} {direction} jitter")
        self._knot, self._heights = -2, (0.0, 0.0)
        self._queued: deque[float] = deque()
        self._flying: deque[tuple[float, float, float, bool, Stage, bytes]] = deque()
        self._wire_free = self._last_due = self._last_delivery = 0.0

    @property
    def next_due(self) -> float:
        return self._flying[0][0] if self._flying else math.inf

    def offer(self, frame: bytes, now: float) -> None:
        stage = self._stage(now)
        stage.offered += 1
        if stage.loss and self._losses.random() < stage.loss:
            stage.lost += 1
            return
        while self._queued and self._queued[0] <= now:
            self._queued.popleft()
        wait = self._wire_free - now
        if wait > stage.queue_s or len(self._queued) > stage.queue_packets:
            stage.overflowed += 1
            return
        start = max(now, self._wire_free)
        stage = self._stage(start)
        sent = self._wire_free = start + len(frame) * 8 / stage.rate_bps
        self._queued.append(sent)
        delay = stage.delay_s + self._swing(stage, sent)
        due = self._last_due = max(sent + delay, self._last_due)
        self._flying.append((due, sent, due - sent, wait > 0, stage, frame))

    def deliver(self, now: float) -> bytes:
        """Takes the frame that is due next, and notes how it really fared."""
        due, sent, planned, waited, stage, frame = self._flying.popleft()
        stage.delivered += 1
        stage.late_sum += now - due
        stage.delay_sum += now - sent
        stage.delay_squares += (now - sent) ** 2
        # Without the planned delay, so that jitter does not pass for a change of rate.
        delivery = now - planned
        if waited:
            stage.backlogged_bytes += len(frame)
            stage.backlogged_s += delivery - self._last_delivery
        self._last_delivery = delivery
        return frame

    def _stage(self, moment: float) -> Stage:
        return self.stages[bisect_right(self._starts, moment) - 1]

    def _swing(self, stage: Stage, moment: float) -> float:
        """Jitter that drifts too slowly for one packet to overtake another."""
        if not stage.swing_s:
            return 0.0
        knot, between = divmod(moment / (4 * stage.swing_s), 1)
        if knot != self._knot:
            left = self._heights[1] if knot == self._knot + 1 else self._swings.uniform(-1, 1)
            self._knot, self._heights = int(knot), (left, self._swings.uniform(-1, 1))
        left, right = self._heights
        return stage.swing_s * (left + (right - left) * between)


class Emulator:
    def __init__(
        self,
        steps: Sequence[Mapping[str, Any]],
        seed: int,
        router: int,
        clients: Mapping[bytes, int],
    ) -> None:
        """`router` is a TAP device, and `clients` has the others by MAC, the browser's first."""
        self._steps, self._router, self._clients = steps, router, clients
        self._up, self._down = Lane(steps, "up", seed), Lane(steps, "down", seed)
        self._sources = dict.fromkeys(clients.values(), self._up) | {router: self._down}
        self._origin = self._origin_s = 0.0
        self._browser, self._browser_tap = next(iter(clients.items()))
        self.cross_bytes = 0

    def run_until_readable(self, control: int) -> None:
        watched = [control, *self._sources]
        while True:
            wait = min(self._up.next_due, self._down.next_due) - self._now()
            ready = select.select(watched, [], [], None if wait == math.inf else max(wait, 0))[0]
            if control in ready:
                return
            if not self._origin:
                self._origin, self._origin_s = time.monotonic(), time.time()
            for source in ready:
                self._take(source, self._sources[source])
            for lane in (self._up, self._down):
                while lane.next_due <= (now := self._now()):
                    self._send(lane.deliver(now))

    def _send(self, frame: bytes) -> None:
        target, source = frame[:6], frame[6:12]
        if self._browser not in (target, source):
            self.cross_bytes += len(frame)
        up = source in self._clients
        os.write(self._router if up else self._clients.get(target, self._browser_tap), frame)

    def measured(self) -> list[dict[str, Any]]:
        return [
            {"start_s": self._origin_s + step["at_s"], "down": down.measured(), "up": up.measured()}
            for step, down, up in zip(self._steps, self._down.stages, self._up.stages, strict=True)
            if self._origin and step["at_s"] <= self._now()
        ]

    def _now(self) -> float:
        return time.monotonic() - self._origin

    def _take(self, source: int, lane: Lane) -> None:
        try:
            for _ in range(_READS_PER_TURN):
                lane.offer(os.read(source, 2048), self._now())
        except BlockingIOError:
            pass
