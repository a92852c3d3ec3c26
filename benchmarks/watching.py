"""Watching Streambox in hls.js: the resolution on three links, and memory over ten minutes.

Arguments choose parts: `resolution`, `memory`.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from netgent.api import NetGent
from netgent.lab.streambox.site import streambox

EXAMPLE = Path("include/workflows/video-on-demand/sports-replay.yaml").read_text()
LINKS = ("down=20Mbit", "down=900kbit", "down=400kbit")
WATCH_TWICE = "Repeat 2 times: seek to the start, watch for {{seconds}} seconds"


def resolution(netgent, workflow, _):
    heights = []
    for link in LINKS:
        report = netgent.replay(workflow, {"seconds": 15}, condition=link, pace="none")
        assert report.ok, report.reason
        quality = netgent.runs()[-1].quality
        heights.append(quality.height)
        print(
            f"{link}: {quality.height:.0f} lines on average, {quality.bitrate_bps / 1e3:.0f} "
            f"kbit/s, {quality.startup_s:.1f} s to start, {quality.stalls} stalls"
        )
    assert heights[0] > heights[-1]


def memory(_, workflow, env):
    command = [Path(sys.executable).with_name("netgent"), "replay", workflow, "--set=seconds=300"]
    print("Minute, then MB (PSS) of NetGent's own processes, of Playwright and of the browser")
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        for minute in range(1, 11):
            time.sleep(60)
            sizes = dict.fromkeys(("own", "node", "chrom"), 0)
            root = psutil.Process(process.pid)
            for each in (root, *root.children(recursive=True)):
                with suppress(psutil.Error):
                    whose = next((name for name in sizes if name in each.exe()), "own")
                    sizes[whose] += each.memory_full_info().pss
            print(f"{minute:2}", *(f"{size / 1e6:5.0f}" for size in sizes.values()))
    assert process.returncode == 0


if __name__ == "__main__":
    parts = {part.__name__: part for part in (resolution, memory)}
    with tempfile.TemporaryDirectory() as home, streambox(Path(home), banner="never") as site:
        text = EXAMPLE.replace("Watch for 10 seconds", f'"{WATCH_TWICE}"')
        text = text.replace("      - Move the slider to the five-minute mark\n", "")
        (workflow := Path(home, "flow.yaml")).write_text(text.replace("Ada}", "Ada, seconds: 1}"))
        os.environ.update(site.secrets, NETGENT_HOME=home)
        assert (made := NetGent().synthesize(workflow)).ok, made.reason
        for name in sys.argv[1:] or parts:
            parts[name](NetGent(), workflow, os.environ)
