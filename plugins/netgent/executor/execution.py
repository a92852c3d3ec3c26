"""One run from start to end: its deadline, and what it leaves behind."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec.structs import replace

from netgent.browser.driver import retire_driver
from netgent.browser.tab import BROWSER_ERRORS, Tab
from netgent.executor.guide import Guide
from netgent.executor.loop import Loop
from netgent.executor.run import Plan, Run
from netgent.executor.selectors import Selectors
from netgent.states.page import Page
from netgent.states.program import Program
from netgent.states.run import Outcome, RunResult

SNAPSHOT, SCREENSHOT = "page.json", "page.png"
_GRACE_S = 2.0
_LACKING = (
    "\n  This browser lacks the {} that the page asked for. "
    "Set `browser: executable:` to Google Chrome."
)


def execute(program: Program, plan: Plan, tab: Tab, guide: Guide | None = None) -> RunResult:
    run, start_s = Run(plan, tab, Selectors(program, plan.params)), time.time()
    loop = Loop(program, run, guide)
    with _watchdog(run):
        ending = loop.until_ended()
        end_s = time.time()
        with suppress(*BROWSER_ERRORS):
            page = tab.observe(final=True).page
            if ending.outcome is not Outcome.COMPLETED:
                ending.reason += "".join(map(_LACKING.format, tab.command("lacking") or ()))
                _keep_evidence(run, replace(page, at_start=run.at_start))
    if ending.outcome in (Outcome.CRASHED, Outcome.TIMED_OUT):
        retire_driver()
    told = RunResult(
        outcome=ending.outcome,
        reason=ending.reason,
        start_s=start_s,
        end_s=end_s,
        events=tuple(sorted(loop.events, key=lambda event: event.start_s)),
        extracts=tuple(run.extracts),
    )
    return replace(
        plan.secrets.mask(told),
        path=tuple(loop.path),
        state=run.state,
        step=run.step,
        watched_s=run.watched_s,
        browser_version=tab.version,
        attachments=run.attachments,
    )


def _keep_evidence(run: Run, page: Page) -> None:
    secrets = run.plan.secrets
    run.attachments[SNAPSHOT] = msgspec.json.encode(secrets.mask(page.without_values()))
    if picture := run.tab.screenshot(secrets.hidden):
        run.attachments[SCREENSHOT] = picture


@contextmanager
def _watchdog(run: Run) -> Iterator[None]:
    """A page that hangs blocks every call into it, so only another thread can end the run."""
    over = threading.Event()

    def watch() -> None:
        while not over.wait(0.2):
            if run.plan.cancelled.is_set() or time.monotonic() > run.deadline + _GRACE_S:
                run.tab.kill()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
