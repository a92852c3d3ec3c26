"""Moves a slider, and corrects it until the player or the slider's own value agrees."""

import re

from netgent.executor.ending import RunEnded
from netgent.executor.playback import Playback
from netgent.executor.run import Run
from netgent.states.page import Element, Page, Player
from netgent.states.run import Outcome
from netgent.states.seeking import is_about_time
from netgent.workflow.steps import Slide

_MOST_AIMS = 4
_MOST_KEYS = 400


def is_seek(step: Slide, page: Page) -> bool:
    return step.unit == "seconds" or is_about_time(step.target, page)


def _value(slider: Element, page: Page) -> float | None:
    """What the slider says of itself, or else the number that is shown beside it."""
    now = page.element(slider.key)
    if now is None or now.range:
        return now.range[1] if now and now.range else None
    numbers = [e for e in page.with_role("text") if re.fullmatch(r"-?\d+(\.\d+)?", e.name)]
    near = [e for e in numbers if slider.path.count(".") - slider.shared_depth(e) <= 2]
    return float(near[0].name) if len(near) == 1 else None


class Sliders:
    def __init__(self, run: Run, playback: Playback) -> None:
        self._run = run
        self._playback = playback

    def _destination_s(self, step: Slide) -> tuple[Player, float, float]:
        run = self._run
        for _ in run.looks():
            player = self._playback.player()
            if player.end_s:
                break
        else:
            raise RunEnded(Outcome.FAILED, "the player does not know how long its media is.")
        amount, length_s = float(step.amount), player.end_s - player.start_s
        if step.unit == "fraction" or (step.unit == "value" and amount < 1):
            amount *= length_s
        elif step.unit == "value":
            raise RunEnded(Outcome.FAILED, f"{amount:g} has no unit. Add % or seconds.")
        if step.relative:
            amount = max(0, player.position_s - player.start_s + amount)
        if amount > length_s:
            raise RunEnded(Outcome.FAILED, f"the media is only {length_s:.0f} s long.")
        return player, length_s - amount if step.from_end else amount, length_s

    def seek(self, step: Slide, slider: Element | None) -> bool:
        """With no slider, it is the browser's own, which is not part of the page."""
        run = self._run
        player, wanted_s, length_s = self._destination_s(step)
        aim_s, was_paused, grip = wanted_s, player.paused, None
        for _ in range(_MOST_AIMS):
            from_s, played_s, width = player.position_s, player.played_s, 1000.0
            if slider is None:
                run.tab.command("seek", [player.id, player.start_s + wanted_s], player.frame)
            elif not (width := run.hands.slide(slider, aim_s / length_s, grip)):
                return False
            slack_s = max(1.5, 1.5 * length_s / width)
            for _ in run.looks(1.0, alone=True):
                player = run.sight.page.player[0] if run.sight.page.player else player
                error_s = player.position_s - player.start_s - wanted_s
                jumped = abs(player.position_s - from_s - (player.played_s - played_s)) > 0.5
                if abs(error_s) <= slack_s or jumped:
                    break
            if abs(error_s) <= slack_s:
                if not was_paused and wanted_s < length_s - 2 * slack_s:
                    self._playback.await_motion()
                return True
            if run.interrupt(run.sight):
                return False
            if abs(error_s) < 0.1 * length_s:
                # A press on the thumb itself moves nothing, so a near miss is dragged.
                grip, aim_s = aim_s / length_s, aim_s - error_s
            self._playback.wake()
        reached = f"{player.position_s:.0f} s, not {wanted_s:.0f} s"
        raise RunEnded(Outcome.FAILED, f"after moving the slider the media is at {reached}.")

    def set(self, step: Slide, slider: Element) -> bool:
        run, wanted = self._run, float(step.amount)
        slack = 0.0
        if slider.range:
            least, _, most = slider.range
            if step.unit == "fraction":
                wanted, slack = least + wanted * (most - least), 0.03 * (most - least)
            aim = wanted
            for _ in range(_MOST_AIMS):
                if not run.hands.slide(slider, (aim - least) / ((most - least) or 1)):
                    return False
                value = self._next_value(slider, slider.range[1])
                if value is None or abs(value - wanted) <= max(slack, 0.01 * (most - least)):
                    break
                aim += wanted - value
        elif step.unit == "fraction":
            raise RunEnded(Outcome.FAILED, f"the {slider} does not tell its range. Give a value.")
        value = _value(slider, run.look().page)
        for _ in range(_MOST_KEYS):
            if value is None or abs(value - wanted) <= slack + 1e-9:
                break
            run.hands.press("ArrowRight" if value < wanted else "ArrowLeft", slider)
            was, value = value, self._next_value(slider, value)
            if value is None or value == was or (was - wanted) * (value - wanted) < 0:
                break
        if value is None or abs(value - wanted) > slack + 1e-9:
            got = "shows no value" if value is None else f"stops at {value:g}"
            raise RunEnded(Outcome.FAILED, f"the {slider} {got}, not {wanted:g}.")
        return True

    def _next_value(self, slider: Element, was: float) -> float | None:
        values = (_value(slider, sight.page) for sight in self._run.looks(0.5, alone=True))
        return next((value for value in values if value != was), was)
