"""Keeps Playwright's driver from one run to the next: it is slower to start than a browser.

Only the driver is kept. Each run's browser is new, so its packets are those of a first visit.
"""

import atexit
import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from playwright.sync_api import Playwright, sync_playwright

T = TypeVar("T")
_IDLE_S, _STOPPING_S = 20, 5


class _DriverThread(threading.Thread):
    """A driver serves only the thread that started it, which must have no event loop."""

    def __init__(self) -> None:
        super().__init__(name="netgent-driver", daemon=True)
        self.jobs = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]()
        self.stack = ExitStack()
        self.playwright: Playwright | None = None
        self.sound = True
        self.start()

    def run(self) -> None:
        with self.stack:
            while self.sound and (job := self._next_job()):
                work, future = job
                try:
                    result = work()
                except BaseException as error:
                    self.sound = False
                    future.set_exception(error)
                else:
                    if self.sound:
                        _idle.append(self)
                    future.set_result(result)

    def _next_job(self) -> tuple[Callable[[], Any], Future[Any]] | None:
        try:
            return self.jobs.get(timeout=_IDLE_S)
        except queue.Empty:
            with suppress(ValueError):
                _idle.remove(self)
                return None
            # It was taken just now, so a job is on its way.
            return self.jobs.get()


_idle: list[_DriverThread] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _stop_idle() -> None:
    while _idle:
        (thread := _idle.pop()).jobs.put(None)
        thread.join(_STOPPING_S)


def with_kept_driver(work: Callable[[], T]) -> T:
    """Does `work` on a thread whose driver may have served an earlier run."""
    try:
        thread = _idle.pop()
    except IndexError:
        thread = _DriverThread()
    thread.jobs.put((work, future := Future[T]()))
    return future.result()


def retire_driver() -> None:
    """After a crash, this thread's driver may be what died."""
    if isinstance(thread := threading.current_thread(), _DriverThread):
        thread.sound = False


@contextmanager
def driver() -> Iterator[Playwright]:
    if isinstance(thread := threading.current_thread(), _DriverThread):
        thread.playwright = thread.playwright or thread.stack.enter_context(sync_playwright())
        yield thread.playwright
    else:
        with sync_playwright() as playwright:
            yield playwright
