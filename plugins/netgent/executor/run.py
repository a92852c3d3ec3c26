"""One run's view of its browser: what it knows, and how it waits."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Protocol, TypeVar

from msgspec.structs import asdict, replace

from netgent.browser.film import Film
from netgent.browser.hands import Hands
from netgent.browser.tab import Sight, Tab
from netgent.executor.ending import RunEnded, refusal_of
from netgent.executor.pace import Pace
from netgent.executor.secrets import Account, Secrets
from netgent.executor.selectors import Selectors
from netgent.states.matching import NO_FOCUS
from netgent.states.page import Page
from netgent.states.run import Extract, Outcome
from netgent.states.signs import dismissal, placeholders_shown
from netgent.states.urls import origin_of
from netgent.workflow.steps import Amount, Step
from netgent.workflow.values import fill

T = TypeVar("T")

_STILL_S = 0.08
_RESTLESS_S = 1.5
"""A page that never stops changing counts as quiet after this long."""
_PLACEHOLDER_S = 5.0
"""So does one that never stops saying that it is loading."""
_SLOWEST_POLL_S = 0.2


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that a run is given besides its program and its browser."""

    start_url: str
    params: Mapping[str, str]
    secrets: Secrets
    account: Account
    patience_s: float
    timeout_s: float
    pace: Pace
    folder: Path
    """Files to upload are looked for here."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    progress: Callable[[str], None] = lambda _: None
    film: Film | None = None


class Interrupt(Protocol):
    def __call__(self, sight: Sight, in_the_way: bool = False, settled: bool = False, /) -> bool:
        """Gives other states the chance to cut in, and says whether one did."""


class Run:
    def __init__(self, plan: Plan, tab: Tab, selectors: Selectors) -> None:
        self.plan = plan
        self.tab = tab
        self.hands = Hands(tab)
        self._selectors = selectors
        self.deadline = time.monotonic() + plan.timeout_s
        self.patience_s = plan.patience_s
        self.sight = Sight(Page("about:blank"))
        self.focus = NO_FOCUS
        self.at_start = True
        self.state: str | None = None
        self.step: int | None = None
        self.watched_s = 0.0
        self.extracts: list[Extract] = []
        self.attachments: dict[str, bytes] = {}
        self.typed_before = False
        """Whether the last action was typing."""
        self.secret_fields: set[tuple[str, tuple[int, int]]] = set()
        """The fields that were given a secret and do not hide it, each with its document."""
        self.interrupt: Interrupt = lambda *_: False
        self.foresees: Callable[[Page], bool] = lambda _: False
        """Whether the workflow has a rule for the trouble that this page shows."""
        self._filled: dict[Any, Any] = {}
        self._busy_s = time.time()
        self._cost_s = 0.0
        self._draws = count()
        self._placeholders: dict[tuple[str, tuple[int, int]], float] = {}

    def filled(self, value: T) -> T:
        """With parameters filled in. Secrets stay placeholders until they are typed."""
        if value not in self._filled:
            self._filled[value] = fill(value, self.plan.params)
        result: T = self._filled[value]
        return result

    def drawn(self, step: Step) -> Step:
        """Filled in, and with a seeded amount in place of each range."""

        def draw(amount: Amount) -> Amount:
            if amount.most is None:
                return amount
            share = self.plan.pace.draw(f"amount {next(self._draws)}")
            return Amount(amount.value + share * (amount.most - amount.value))

        step = self.filled(step)
        amounts = {name: own for name, own in asdict(step).items() if isinstance(own, Amount)}
        return replace(step, **{name: draw(amount) for name, amount in amounts.items()})

    def check_time(self) -> None:
        if self.plan.cancelled.is_set():
            raise RunEnded(Outcome.CRASHED, "the run was stopped.")
        if time.monotonic() > self.deadline:
            limit = f"{self.plan.timeout_s:g} s"
            raise RunEnded(Outcome.TIMED_OUT, f"the run passed its {limit}. Raise --timeout.")

    def look(self, *, hidden: bool = False) -> Sight:
        self.check_time()
        began = time.monotonic()
        sight = self.tab.observe(hidden=hidden)
        self._cost_s = min(time.monotonic() - began, 1.0)
        if sight.oversized:
            raise RunEnded(
                Outcome.FAILED, "the page has over 200,000 elements, which is the limit."
            )
        if sight.page.document != self.sight.page.document:
            self.focus = replace(self.focus, field=None, used=frozenset())
        page = self._selectors.added_to(sight.page, self.tab)
        self.sight = replace(sight, page=replace(page, at_start=self.at_start))
        if self.busy:
            self._busy_s = time.time()
        if self.plan.film:
            self.plan.film.shoot(self.tab.live, safe=not self._shows_secret(sight.page))
        return self.sight

    def _shows_secret(self, page: Page) -> bool:
        fields = (key for document, key in self.secret_fields if document == page.document)
        return self.plan.secrets.mask(page.text) != page.text or any(map(page.element, fields))

    @property
    def busy(self) -> bool:
        return not self.sight.parsed or self.tab.traffic.busy(self.plan.patience_s)

    def quiet(self, for_s: float = _STILL_S) -> bool:
        """Whether the page as last seen has finished answering."""
        idle_s = time.time() - max(self._busy_s, self.tab.traffic.prompted_s)
        steady = self.sight.page.loaded and self.sight.still_s >= for_s and idle_s >= for_s / 2
        calm = not self.busy and (steady or idle_s > _RESTLESS_S + for_s)
        return calm and not self._says_loading()

    def _says_loading(self) -> bool:
        page, now, since = self.sight.page, time.monotonic(), self._placeholders
        keys = ((page.document, element.key) for element in placeholders_shown(page))
        self._placeholders = {key: since.get(key, now) for key in keys}
        limit_s = min(_PLACEHOLDER_S, self.patience_s / 2)
        return any(now - first_s < limit_s for first_s in self._placeholders.values())

    def looks(self, patience_s: float | None = None, *, alone: bool = False) -> Iterator[Sight]:
        """Looks until the page has settled. Interrupts may cut in, unless `alone`."""
        waited_from, gap_s = time.monotonic(), 0.01
        while True:
            sight = self.look()
            if not alone and self.interrupt(sight):
                waited_from, gap_s = time.monotonic(), 0.01
                continue
            yield sight
            if not sight.parsed or self.tab.traffic.loading(self.plan.patience_s):
                waited_from = time.monotonic()
            if time.monotonic() - waited_from > (patience_s or self.patience_s):
                return
            self.tab.pause(gap_s)
            gap_s = max(min(gap_s * 1.3, _SLOWEST_POLL_S), self._cost_s if gap_s > 0.05 else 0)

    def until_quiet(self) -> Sight:
        for _ in self.looks():
            if self.quiet():
                break
        return self.sight

    def linger(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left_s := until - time.monotonic()) > 0:
            self.tab.pause(min(left_s, _SLOWEST_POLL_S + self._cost_s))
            self.interrupt(self.look())
            self.check_welcome()

    def check_welcome(self) -> None:
        """Time spent on a page that has turned the user away is not what was to be measured."""
        if (said := dismissal(self.sight.page)) and not self.foresees(self.sight.page):
            raise RunEnded(Outcome.FAILED, f'the page says "{said}".')

    def check_document(self) -> None:
        """Ends the run on an error page, unless a rule is there for it."""
        document, sight = self.tab.traffic.document, self.sight
        ending = refusal_of(document) if document else None
        if not (ending and document) or (document.end_s is None and not sight.parsed):
            return
        asks_again = ending.outcome is Outcome.FAILED and document.status not in (404, 410)
        if asks_again and sight.page.with_role("field"):
            return
        if document.broke or (self.quiet() and not self.foresees(sight.page)):
            raise ending

    def check_outage(self, since_s: float = 0.0) -> None:
        """A page that lacks something because its site's requests failed has not drifted."""
        traffic, site = self.tab.traffic, origin_of(self.sight.page.url)
        since_s = max(since_s, traffic.document.start_s if traffic.document else 0)
        latest = {e.url: e for e in traffic.log[-500:] if e.start_s >= since_s}
        for exchange in latest.values():
            ending = refusal_of(exchange) if origin_of(exchange.url) == site else None
            needed = exchange.resource_type in ("document", "script", "xhr", "fetch")
            if (
                ending
                and needed
                and (ending.outcome is Outcome.UNREACHABLE or exchange.status == 429)
            ):
                raise ending

    @property
    def on_error_page(self) -> bool:
        document = self.tab.traffic.document
        status = (document.status or 0) if document else 0
        return bool(document and document.broke) or (status >= 403 and status != 422)
