"""Reads text, lists and tables into the trace, over as many pages as were asked for."""

import time
from collections.abc import Callable, Sequence

from netgent.executor.controls import Controls
from netgent.executor.ending import RunEnded
from netgent.executor.run import Run
from netgent.states.finding import find
from netgent.states.matching import NEXT_PAGE
from netgent.states.page import Element
from netgent.states.records import is_address, parts_of
from netgent.states.run import Extract, Outcome
from netgent.states.urls import without_values
from netgent.workflow import steps as s

Row = dict[str, str]
_DEBOUNCE_S = 1.0


def extract(
    run: Run, controls: Controls, step: s.Extract, elements: Callable[[], list[Element]]
) -> None:
    """`elements` waits for the subject on the page as it now is."""
    last: list[Row] = []
    room = int(float(step.most)) if step.most else None
    # Each page has at least one row, so this is enough to find "the first 20".
    pages = int(float(step.pages)) if step.pages else room or 1
    # A filter waits for a pause before it asks its server.
    run.linger(controls.entered_s + _DEBOUNCE_S - time.monotonic())
    for number in range(1, pages + 1):
        run.until_quiet()
        for _ in run.looks():
            rows = _records(run, elements(), step.fields) if step.fields else _read(run, elements())
            if new := _added(last, rows)[:room]:
                break
        else:
            raise RunEnded(Outcome.FAILED, f"page {number} has nothing new to extract.")
        last = rows
        url = without_values(run.sight.page.url)
        run.extracts.append(Extract(step.name or step.subject.phrase, url, time.time(), tuple(new)))
        room = room and room - len(new)
        if number == pages or room == 0 or not _turn_page(run, controls):
            return


def _added(last: list[Row], rows: list[Row]) -> list[Row]:
    """ "Load more" keeps the rows that were read before, though a few may have changed."""
    same = sum(old == row for old, row in zip(last, rows, strict=False))
    kept = rows == last or (len(rows) > len(last) and 2 * same > len(last))
    return rows[len(last) :] if kept else rows


def _read(run: Run, elements: Sequence[Element]) -> list[Row]:
    ids = [element.id for element in elements]
    return (run.tab.command("read", ids, elements[0].frame) or []) if elements else []


def _records(run: Run, items: Sequence[Element], fields: Sequence[str]) -> list[Row]:
    rows: list[Row] = [{} for _ in items]
    for field in fields:
        key = "url" if is_address(field) else "text"
        for row, parts in zip(rows, parts_of(items, field, run.sight.page), strict=True):
            row[field] = ", ".join(read.get(key, "") for read in _read(run, parts))
        if not any(row[field] for row in rows):
            raise RunEnded(
                Outcome.DRIFTED,
                f'no item has a part marked as its "{field}". Extract the whole items instead.',
            )
    return rows


def _turn_page(run: Run, controls: Controls) -> bool:
    onward = find(NEXT_PAGE, "click", run.sight.page)
    if not onward or onward.element.disabled or onward.element.role == "text":
        return False
    run.linger(run.plan.pace.thinking_s())
    found_again = (find(NEXT_PAGE, "click", sight.page) for sight in run.looks())
    if not any(c and not c.element.covered and controls.click(c.element) for c in found_again):
        raise RunEnded(Outcome.DRIFTED, "the link to the next page cannot be pressed.")
    return True
