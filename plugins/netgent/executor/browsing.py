"""Moves about: between pages, down a page, and through a list's pages to read it."""

import time
from collections.abc import Callable
from urllib.parse import urljoin

from netgent.executor.controls import Controls
from netgent.executor.ending import RunEnded
from netgent.executor.run import Run
from netgent.states.finding import find
from netgent.states.matching import NEXT_PAGE
from netgent.states.page import Element
from netgent.states.run import Extract, Outcome
from netgent.states.urls import without_values
from netgent.workflow import steps as s
from netgent.workflow.file import is_web_address

_FEED_GAP_S = 0.6


def go(run: Run, url: str) -> None:
    address = urljoin(run.sight.page.url, url)
    if not is_web_address(address):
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
    if way in ("back", "forward") and (page.url == was.url or page.url == "about:blank"):
        raise RunEnded(Outcome.FAILED, f"there is no page to go {way} to.")
    if run.on_error_page:
        run.until_quiet()
        run.check_document()


def _is_harmless(problem: str) -> bool:
    return "interrupted by another navigation" in problem or "Download is starting" in problem


def scroll(run: Run, step: s.Scroll) -> None:
    amount, began = float(step.amount), time.monotonic()
    sideways = step.direction in ("left", "right")
    sign = -1 if step.direction in ("up", "left") else 1
    axis = "left" if sideways else "top"
    run.until_quiet()
    if not (at := run.tab.command("scrolled")):
        raise RunEnded(Outcome.DRIFTED, "there is no page to scroll.")
    screen = 0.9 * at["width" if sideways else "height"]
    if step.unit == "seconds":
        while time.monotonic() - began < amount:
            distance, gap_s = run.plan.pace.scroll(screen)
            _wheel(run, axis, sign * distance)
            run.linger(min(max(gap_s, _FEED_GAP_S), amount - (time.monotonic() - began)))
        return
    left = sign * amount * (screen if step.unit == "screens" else 1)
    if step.unit == "fraction":
        left = amount * at["most"] - at["top"]
    while abs(left) >= 1:
        distance, gap_s = run.plan.pace.scroll(screen)
        distance = min(distance, abs(left)) * (1 if left > 0 else -1)
        if not _wheel(run, axis, distance):
            break
        left -= distance
        run.linger(gap_s)
    run.until_quiet()


def _wheel(run: Run, axis: str, distance: float) -> bool:
    """False at the edge of the page."""
    if not (at := run.tab.command("scrolled")):
        return False
    room = at[axis] if distance < 0 else at["most" if axis == "top" else "widest"] - at[axis]
    if room < 2:
        return False
    run.tab.prompt_now()
    for _ in run.looks():
        run.hands.wheel(at["centre"], *((0, distance) if axis == "top" else (distance, 0)))
        for _ in run.looks(0.5, alone=True):
            if (run.tab.command("scrolled") or {}).get(axis) != at[axis]:
                return True
    raise RunEnded(Outcome.FAILED, "the page does not scroll.")


def extract(
    run: Run, controls: Controls, step: s.Extract, elements: Callable[[], list[Element]]
) -> None:
    """`elements` waits for the subject on the page as it now is."""
    seen: set[tuple[tuple[str, str], ...]] = set()
    pages = int(float(step.pages)) if step.pages else 1
    for number in range(1, pages + 1):
        run.until_quiet()
        for _ in run.looks():
            found = elements()
            rows = run.tab.command("read", [element.id for element in found], found[0].frame) or []
            # "Load more" keeps the rows that were read before.
            if new := [row for row in rows if tuple(row.items()) not in seen]:
                break
        else:
            raise RunEnded(Outcome.FAILED, f"page {number} has nothing new to extract.")
        seen.update(tuple(row.items()) for row in rows)
        page = run.sight.page
        run.extracts.append(
            Extract(step.subject.phrase, without_values(page.url), time.time(), tuple(new))
        )
        onward = find(NEXT_PAGE, "click", page) if number < pages else None
        if not onward or onward.element.disabled or onward.element.role == "text":
            return
        run.linger(run.plan.pace.thinking_s())
        found_again = (find(NEXT_PAGE, "click", sight.page) for sight in run.looks())
        if not any(c and not c.element.covered and controls.click(c.element) for c in found_again):
            raise RunEnded(Outcome.DRIFTED, "the link to the next page cannot be pressed.")
