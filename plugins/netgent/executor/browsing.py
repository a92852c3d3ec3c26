"""Moves about: between pages, and down a page or one of its panels."""

import time
from typing import Any
from urllib.parse import urljoin

from netgent.executor.ending import RunEnded
from netgent.executor.run import Run
from netgent.states.page import Element
from netgent.states.run import Outcome
from netgent.workflow import steps as s
from netgent.workflow.file import is_web_address

_FEED_GAP_S = 0.6
_GROWING_S = 3.0


def go(run: Run, url: str) -> None:
    address = urljoin(run.sight.page.url, url)
    if not (is_web_address(address) or address == s.BLANK_PAGE):
        raise RunEnded(Outcome.FAILED, f'"{url}" is no web address. Begin it with https://')
    travel(run, "go", address)


def travel(run: Run, way: str, url: str = "") -> None:
    was = run.sight.page
    run.tab.prompt_now()
    if way in ("newest_tab", "previous_tab", "first_tab"):
        if not any(run.tab.switch(way) for _ in run.looks()):
            raise RunEnded(Outcome.FAILED, "there is no other tab to switch to.")
    elif way == "close_tab" and len(run.tab.context.pages) == 1:
        raise RunEnded(Outcome.FAILED, "this is the only tab. To end the run, say: Stop.")
    elif (problem := run.hands.travel(way, url)) and not _is_harmless(problem):
        run.check_time()
        run.look()
        run.check_document()
        raise RunEnded(Outcome.UNREACHABLE, f"{url or 'the page'} could not be reached: {problem}.")
    page = next((sight for sight in run.looks(alone=True) if sight.parsed), run.sight).page
    if way in ("back", "forward") and (page.url == was.url or page.url == s.BLANK_PAGE):
        raise RunEnded(Outcome.FAILED, f"there is no page to go {way} to.")
    if run.on_error_page:
        run.until_quiet()
        run.check_document()


def _is_harmless(problem: str) -> bool:
    return "interrupted by another navigation" in problem or "Download is starting" in problem


def scroll(run: Run, step: s.Scroll, panel: Element | None = None) -> None:
    amount, began = float(step.amount), time.monotonic()
    sideways = step.direction in ("left", "right")
    sign = -1 if step.direction in ("up", "left") else 1
    axis = "left" if sideways else "top"
    run.until_quiet()
    if panel:
        run.hands.reveal(panel)
    if not (at := _position(run, panel)):
        raise RunEnded(Outcome.DRIFTED, f"nothing scrolls in the {panel or 'page'}.")
    screen = 0.9 * at["width" if sideways else "height"]
    if step.unit == "seconds":
        while time.monotonic() - began < amount:
            distance, gap_s = run.plan.pace.scroll(screen)
            _wheel(run, panel, axis, sign * distance)
            run.linger(min(max(gap_s, _FEED_GAP_S), amount - (time.monotonic() - began)))
        return
    left = sign * amount * (screen if step.unit == "screens" else 1)
    if step.unit in ("fraction", "endless"):
        left = amount * at["most"] - at["top"]
    last_s = time.time()
    _scroll_by(run, panel, axis, left, screen)
    if step.unit == "endless":
        while left := _room_that_comes(run, panel):
            last_s = time.time()
            _scroll_by(run, panel, axis, left, screen)
        # A feed also stops growing when its server fails.
        run.check_outage(last_s)


def _room_that_comes(run: Run, panel: Element | None) -> float:
    """How far down there is to go, once a feed has had its time to grow."""
    for _ in run.looks(_GROWING_S):
        if (at := _position(run, panel)) and (room := float(at["most"] - at["top"])) >= 2:
            return room
    return 0.0


def _scroll_by(run: Run, panel: Element | None, axis: str, left: float, screen: float) -> None:
    while abs(left) >= 1:
        distance, gap_s = run.plan.pace.scroll(screen)
        distance = min(distance, abs(left)) * (1 if left > 0 else -1)
        if not _wheel(run, panel, axis, distance):
            break
        left -= distance
        run.linger(gap_s)
    run.until_quiet()


def _position(run: Run, panel: Element | None) -> dict[str, Any]:
    return run.tab.command("scrolled", *((panel.id, panel.frame) if panel else ())) or {}


def _wheel(run: Run, panel: Element | None, axis: str, distance: float) -> bool:
    """False at the edge of the page."""
    if not (at := _position(run, panel)):
        return False
    room = at[axis] if distance < 0 else at["most" if axis == "top" else "widest"] - at[axis]
    if room < 2:
        return False
    run.tab.prompt_now()
    for _ in run.looks():
        run.hands.wheel(at["centre"], *((0, distance) if axis == "top" else (distance, 0)))
        for _ in run.looks(0.5, alone=True):
            if _position(run, panel).get(axis) != at[axis]:
                return True
    raise RunEnded(Outcome.FAILED, "the page does not scroll.")
