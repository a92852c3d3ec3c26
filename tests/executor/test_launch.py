import psutil
import pytest

from netgent.browser import processes
from netgent.browser.launch import Launch, fresh_browser
from netgent.browser.tab import BrowserGoneError
from netgent.workflow.file import BrowserSettings


@pytest.mark.slow
def test_the_driver_of_a_dead_browser_is_ended_so_that_no_call_waits_for_ever(monkeypatch):
    monkeypatch.setattr(processes, "_GRACE_S", 0.1)
    before = set(psutil.Process().children())
    with fresh_browser(Launch(BrowserSettings())) as tab:
        [driver] = set(psutil.Process().children()) - before
        tab.kill()
        driver.wait(20)
        with pytest.raises(BrowserGoneError):
            tab.pause(0.1)
