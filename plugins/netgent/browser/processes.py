"""The processes of the browser and of Playwright's driver, which are not our own children."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

_GRACE_S = 5.0


class Process:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._folder = os.open(f"/proc/{pid}", os.O_RDONLY)

    @property
    def alive(self) -> bool:
        """False once it is gone, even if another process has taken its id."""
        return os.access("stat", os.F_OK, dir_fd=self._folder)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            if self.alive:
                os.kill(self._pid, signal.SIGKILL)

    def close(self) -> None:
        os.close(self._folder)


@contextmanager
def watched(browser_pid: int, driver_pid: int) -> Iterator[Process]:
    """Yields the browser. If it dies as a tab opens, only the driver's end frees that call."""
    over = threading.Event()
    with closing(Process(browser_pid)) as browser, closing(Process(driver_pid)) as driver:

        def watch() -> None:
            while not over.wait(1):
                if not browser.alive and not over.wait(_GRACE_S):
                    driver.kill()

        (thread := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield browser
        finally:
            over.set()
            thread.join()
