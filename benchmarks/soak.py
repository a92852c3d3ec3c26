"""Many replays with the PIN and the banner at random, half of them on a slow lossy link."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from netgent.lab.streambox.site import streambox
from netgent.network.conditions import parse_condition
from netgent.pipeline.jobs import Batch, Job
from netgent.pipeline.replay import replay
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings

EXAMPLE = Path("include/workflows/video-on-demand/sports-replay.yaml")
LINKS = {"fast": "unshaped", "slow": "down=2Mbit,up=500kbit,rtt=150ms,loss=2%"}
RUNS_PER_LINK = 100


def main(links):
    with tempfile.TemporaryDirectory() as home:
        job = Job(Path(home, "flow.yaml"))
        job.workflow.write_text(EXAMPLE.read_text().replace("10 seconds", "2 seconds"))
        with streambox(Path(home), pin="always", banner="always") as site:
            settings = Settings.from_env({"NETGENT_HOME": home, **site.secrets})
            assert synthesize(job, settings).ok
        for link in links:
            with streambox(Path(home), pin="random", banner="random") as site:
                batch = Batch(RUNS_PER_LINK, 2, parse_condition(LINKS[link]), pace="none")
                report = replay(job, batch, settings)
                watched = sum(visit.played_s(297) > 0 for visit in site.visits())
            print(link, Counter(f"{run.outcome}, valid {run.valid}" for run in report.runs))
            print(f"  The server saw {watched} play on from five minutes.")
            for reason, count in Counter(run.reason for run in report.runs if run.reason).items():
                print(f"  {count}: {reason}")


if __name__ == "__main__":
    main(sys.argv[1:] or LINKS)
