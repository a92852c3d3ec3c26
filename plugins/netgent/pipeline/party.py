"""The participants of one run: they start together, and each stays until the last is done."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from netgent.browser.driver import with_kept_driver
from netgent.browser.tab import BROWSER_ERRORS, Tab
from netgent.executor.secrets import Secrets
from netgent.pipeline.jobs import Job
from netgent.pipeline.stage import Stage
from netgent.settings import Settings
from netgent.states.run import Outcome, RunResult
from netgent.workflow.nfa import Nfa

T = TypeVar("T")
_GLANCE_S = 0.2


class Meeting:
    def __init__(self, size: int) -> None:
        self._door = threading.Barrier(size)
        self._busy = list(range(size))

    @contextmanager
    def attended(self, tab: Tab) -> Iterator[None]:
        """Begins once every browser is up. Leaving early would change the others' traffic."""
        with suppress(threading.BrokenBarrierError):
            self._door.wait()
        try:
            yield
        finally:
            self._busy.pop()
        with suppress(*BROWSER_ERRORS):
            while self._busy and not self._door.broken:
                tab.pause(_GLANCE_S)
                tab.observe()

    def call_off(self) -> None:
        self._door.abort()


class Party:
    def __init__(
        self, job: Job, settings: Settings, cancelled: threading.Event | None = None
    ) -> None:
        self.lead = Stage(job, settings, cancelled)
        others = range(1, len(self.lead.setting.participants))
        self.stages = [self.lead, *(Stage(job, settings, self.lead.cancelled, n) for n in others)]
        self.secrets: list[Secrets] = []

    def get_ready(self, nfa: Nfa) -> None:
        self.secrets = [stage.ready(nfa) for stage in self.stages]

    def barred(self) -> RunResult | None:
        return next(filter(None, (stage.barred() for stage in self.stages)), None)

    def meet(self, work: Callable[[Stage, Secrets, Meeting], T]) -> list[T]:
        """Does `work` for all participants at once."""
        meeting = Meeting(len(self.stages))

        def attend(stage: Stage, secrets: Secrets) -> T:
            try:
                return with_kept_driver(partial(work, stage, secrets, meeting))
            except BaseException:
                stage.cancelled.set()
                meeting.call_off()
                raise

        works = [partial(attend, *each) for each in zip(self.stages, self.secrets, strict=True)]
        return self.lead.in_threads(works, len(works))


def decisive(results: Sequence[RunResult]) -> int:
    """Whose ending is the run's: the first to go wrong, since the others may have waited for it."""
    wrong = [n for n, result in enumerate(results) if result.outcome is not Outcome.COMPLETED]
    return min(wrong, key=lambda n: results[n].end_s, default=0)
