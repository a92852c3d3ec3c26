import pytest
from playwright.sync_api import sync_playwright

from netgent.browser.launch import find_browser


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--allow-loopback-in-peer-connection"]
        yield playwright.chromium.launch(executable_path=find_browser(), args=flags)


@pytest.fixture
def page(browser):
    """A page driven by hand, to check the lab without the code that it is there to test."""
    with browser.new_context(ignore_https_errors=True) as context:
        yield context.new_page()
