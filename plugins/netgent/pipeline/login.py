"""A sign-in made by a person, saved for runs to start from."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from netgent.browser.hands import Hands
from netgent.browser.launch import fresh_browser
from netgent.browser.logins import save_login
from netgent.browser.tab import BrowserGoneError
from netgent.errors import NetgentError
from netgent.network.conditions import Condition
from netgent.pipeline.jobs import Job
from netgent.pipeline.stage import Stage
from netgent.settings import Settings


def login(job: Job, settings: Settings, finished: Callable[[], bool]) -> Path:
    """Shows the start page until `finished` or its window closes, then saves the login."""
    stage = Stage(replace(job, headed=True), settings)

    def visit() -> object:
        with (
            stage.network(Condition(), captured=False) as network,
            fresh_browser(replace(stage.launch(network), login=None)) as tab,
        ):
            if problem := Hands(tab).travel("go", stage.start_url):
                raise NetgentError(f"{stage.start_url} could not be reached: {problem}.")
            try:
                while not (finished() or stage.cancelled.is_set()):
                    tab.pause(0.2)
            except BrowserGoneError:
                pass
            return tab.saved_state()

    [state] = stage.in_threads([visit], 1)
    if state is None:
        raise NetgentError("The browser was quit, so nothing was saved. Press Enter here instead.")
    save_login(stage.login, state)
    return stage.login
