"""How a run stops."""

from netgent.browser.traffic import Exchange
from netgent.states.run import Outcome


class RunEnded(Exception):  # noqa: N818
    def __init__(self, outcome: Outcome, reason: str = "") -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason


def refusal_of(exchange: Exchange) -> RunEnded | None:
    """The ending that an error from the network or the server calls for. None of them is drift."""
    status, url = exchange.status or 0, exchange.url
    if status in (403, 429, 451):
        return RunEnded(Outcome.BLOCKED, f"{url} answered {status}. Run less often, or sign in.")
    if status >= 500:
        return RunEnded(Outcome.UNREACHABLE, f"{url} answered {status}. Try again later.")
    if status >= 400:
        return RunEnded(Outcome.FAILED, f"{url} answered {status}.")
    if exchange.broke:
        return RunEnded(Outcome.UNREACHABLE, f"{url} could not be reached: {exchange.error}.")
    return None
