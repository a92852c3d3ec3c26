"""Replay against a bare Playwright script that does the same steps: whole processes, paired."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from netgent.browser.launch import find_browser
from netgent.lab.streambox.site import streambox

ROUNDS = 9
EXAMPLE = Path("include/workflows/video-on-demand/sports-replay.yaml")
BARE = """
import os, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=sys.argv[1], args=sys.argv[2:])
    page = browser.new_page()
    page.goto("https://streambox.test/")
    page.get_by_label("Email").fill("ada@example.org")
    page.get_by_label("Password").fill(os.environ["NETGENT_SECRET_STREAMBOX_PASSWORD"])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Ada").click()
    page.get_by_label("Profile PIN").fill(os.environ["NETGENT_SECRET_STREAMBOX_PIN"])
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Sports", exact=True).first.click()
    page.wait_for_url("**/sports")
    page.locator("main li a").first.click()
    page.wait_for_url("**/watch/*")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('video').currentTime > 0")
    seek = page.get_by_role("slider", name="Seek")
    seek.click(position={"x": seek.bounding_box()["width"] * 0.75, "y": 2})
    moved = "(v => v.currentTime > 299 && !v.seeking)(document.querySelector('video'))"
    page.wait_for_function(moved)
    browser.close()
"""


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        streambox(Path(home), pin="always", banner="never") as site,
    ):
        # The watch takes as long in any tool, so it would only flatter the ratio.
        workflow = Path(home, "flow.yaml")
        workflow.write_text(EXAMPLE.read_text().replace("      - Watch for 10 seconds\n", ""))
        netgent = Path(sys.executable).with_name("netgent")
        replay = [netgent, "replay", workflow, "--pace", "none"]
        at = site.address
        commands = {
            "bare Playwright": [
                *(sys.executable, "-c", BARE, find_browser()),
                f"--host-resolver-rules=MAP {at.host} 127.0.0.1:{at.local_port}",
                f"--ignore-certificate-errors-spki-list={at.spki}",
            ],
            "replay --no-capture": [*replay, "--no-capture"],
            "replay": replay,
        }
        env = os.environ | site.secrets | {"NETGENT_HOME": home}
        subprocess.run([netgent, "synthesize", workflow], env=env, check=True, capture_output=True)
        times = {name: [] for name in commands}
        for _ in range(ROUNDS):
            for name, command in commands.items():
                began = time.perf_counter()
                subprocess.run(command, env=env, check=True, capture_output=True)
                times[name].append(time.perf_counter() - began)
    for name, taken in times.items():
        ratios = [own / bare for own, bare in zip(taken, times["bare Playwright"], strict=True)]
        print(f"{name:22} {statistics.median(taken):5.2f} s  {statistics.median(ratios):.2f}x")


if __name__ == "__main__":
    main()
