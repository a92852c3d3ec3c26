"""The requests of a run: their log, and what they say of whether a page is still at work."""

import re
import time
from collections import defaultdict
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Response
from playwright.sync_api import Request as LiveRequest

from netgent.browser.netlog import Sent, request_key
from netgent.states.run import Request
from netgent.states.urls import without_values

_PROMPTED_S = 1.5
_ONE_FLIGHT = 8192
_CLOCK_SLACK_S = 0.02
_NOTICE_S = 2.0
"""How late this process may hear of a request."""
_RENDERING = ("document", "script", "stylesheet", "xhr", "fetch")
_ENDLESS = ("media", "websocket", "eventsource", "ping")
_STREAMED = re.compile(r"\.(m3u8|mpd|ts|m4[sav]|mp4|webm|aac|cmf[av])$")


class Exchange(Request, kw_only=True):
    key: int
    background: bool
    """Polling or streaming, which goes on whatever the run does."""
    top_level: bool
    arrived: bool = False
    """The answer came with its headers. It never ends if the page does not read it."""

    @property
    def writes(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS") and not self.background

    @property
    def broke(self) -> bool:
        return self.error is not None and "ERR_ABORTED" not in self.error


class Traffic:
    def __init__(self, context: BrowserContext) -> None:
        self.log: list[Exchange] = []
        self._open: dict[LiveRequest, Exchange] = {}
        self._patterns: dict[str, bool] = {}
        self._slowest_s = 0.0
        self.prompted_s = time.time()
        """When the run last acted, or a document last arrived."""
        self.document: Exchange | None = None
        """The latest request for a whole page."""
        context.on("request", self._started)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def _started(self, request: LiveRequest) -> None:
        now, url, kind = time.time(), without_values(request.url), request.resource_type
        if not url.startswith("http"):
            return
        pattern = re.sub(r"\d+", "0", url)
        repeats = self._patterns.get(pattern)
        unprompted = repeats is not None and now - self.prompted_s > _PROMPTED_S
        self._patterns[pattern] = bool(repeats or unprompted) and kind != "document"
        streamed = kind in _ENDLESS or bool(_STREAMED.search(urlsplit(url).path))
        background = self._patterns[pattern] or streamed
        exchange = Exchange(
            *(url, request.method, kind, now),
            key=request_key(request.method, request.url),
            background=background,
            top_level=_is_top_level(request),
        )
        if exchange.top_level:
            self.document = exchange
        self.log.append(exchange)
        self._open[request] = exchange

    def _answered(self, response: Response) -> None:
        if exchange := self._open.get(response.request):
            exchange.status = response.status
            length = response.headers.get("content-length", "")
            small = response.status == 204 or (length.isdecimal() and int(length) < _ONE_FLIGHT)
            exchange.arrived = small and exchange.resource_type in ("xhr", "fetch")
            if exchange.top_level:
                self.prompted_s = time.time()
                self._slowest_s = max(self._slowest_s, self.prompted_s - exchange.start_s)

    def _ended(self, request: LiveRequest) -> None:
        if exchange := self._open.pop(request, None):
            exchange.end_s, exchange.error = time.time(), request.failure
            # The browser's own times are not delayed by this process being busy.
            timing = request.timing
            if timing["startTime"] > 0 and timing["responseEnd"] >= 0:
                exchange.start_s = timing["startTime"] / 1e3
                exchange.end_s = exchange.start_s + timing["responseEnd"] / 1e3

    def forget_before_document(self) -> None:
        """A document that is left does not always report the end of its requests."""
        if document := self.document:
            self._open = {r: e for r, e in self._open.items() if e.start_s >= document.start_s}

    def busy(self, patience_s: float) -> bool:
        """Whether an answer that may change the page is due. A long poll is soon written off."""
        now, brief_s = time.time(), max(3.0, 5 * self._slowest_s)

        def awaited(exchange: Exchange) -> bool:
            fetched = exchange.resource_type in ("xhr", "fetch")
            settled = exchange.status is not None or not exchange.writes
            limit_s = brief_s if fetched and settled else 4 * patience_s
            return exchange.top_level or now - exchange.start_s < limit_s

        waiting = (e for e in self._open.values() if not (e.background or e.arrived))
        return any(e.resource_type in _RENDERING and awaited(e) for e in waiting)

    def loading(self, patience_s: float, *, media: bool = False) -> bool:
        oldest_s = time.time() - 4 * patience_s
        waiting = (e for e in self._open.values() if not e.arrived and (media or not e.background))
        return any(e.top_level or e.start_s > oldest_s for e in waiting)

    def requests(self, sent: Sent) -> tuple[Request, ...]:
        """With the connection of each. What the page was not told of, such as an icon, is added."""
        requests, unplaced = list[Request](), defaultdict[int, list[Request]](list)
        for exchange in self.log:
            fields = (getattr(exchange, name) for name in Request.__struct_fields__)
            requests.append(Request(*fields))
            unplaced[exchange.key].append(requests[-1])
        for key, wire in sent:
            waiting = unplaced[key]
            # These ended before it was sent, so they came from the cache.
            while waiting and (waiting[0].end_s or wire.start_s) < wire.start_s - _CLOCK_SLACK_S:
                del waiting[0]
            if waiting and waiting[0].start_s < wire.start_s + _NOTICE_S:
                own = waiting.pop(0)
                own.http, own.local_port, own.sent_s = wire.http, wire.local_port, wire.sent_s
            else:
                requests.append(wire)
        return tuple(sorted(requests, key=lambda request: request.start_s))


def _is_top_level(request: LiveRequest) -> bool:
    if not request.is_navigation_request():
        return False
    try:
        return request.frame.parent_frame is None
    except Error:
        # A new tab's first request comes before its frame.
        return True
