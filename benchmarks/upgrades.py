"""Real upgrades with the rules unchanged and no model, judged by each app's server or player."""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from netgent.browser.tab import COMMAND
from netgent.executor.performer import Performer
from netgent.lab.playback import played_s
from netgent.lab.registry import APPS
from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.jobs import Job
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings


def watched(site, runs):
    last = site.heartbeats()[-1]
    return played_s(site.heartbeats(), 297) >= 2 * runs and last.muted and not last.playing


CASES = {
    "wagtail": ("publish-page", lambda site, runs: sum(p.live for p in site.pages()) == 1 + runs),
    "notebook": ("run-notebook", lambda site, runs: len(site.executed()) == runs),
    "isso": (
        "post-comment",
        lambda site, runs: [c.author for c in site.comments()] == ["Ada"] * runs,
    ),
    "videojs": ("videojs-seek", watched),
    "plyr": ("plyr-seek", watched),
    "cookieconsent": (
        "accept-cookies",
        lambda site, runs: sum(map(len, site.consents())) == 2 * runs,
    ),
}
# What a recorder would write: the id, or else tags and classes up to an id.
SELECTOR = """(node, old) => {
  const parts = [];
  for (let at = node; at && at !== document.body; at = at.parentElement) {
    if (at.id) { parts.unshift("#" + CSS.escape(at.id)); break; }
    parts.unshift(at.localName + (at.classList[0] ? "." + CSS.escape(at.classList[0]) : ""));
  }
  return [parts.join(" > "), !!old && [...document.querySelectorAll(old)].includes(node)];
}"""


class Selectors:
    """Whether the CSS selector of each target in the version before would still find it."""

    def __init__(self):
        self.before, self.now, self.survived = {}, {}, {}

    def spy(self):
        act = Performer._act

        def noting(performer, step, element):
            run = performer._run
            node = run.tab.frame(element.frame).evaluate_handle(COMMAND, ["node", element.id])
            key = (run.state, run.step)
            self.now[key], self.survived[key] = node.evaluate(SELECTOR, self.before.get(key))
            return act(performer, step, element)

        return patch.object(Performer, "_act", noting)


def upgrade(name, totals):
    workflow_name, confirmed = CASES[name]
    workflow = next(Path("include/workflows").rglob(f"{workflow_name}.yaml"))
    states = [rule.name for rule in compile_workflow(workflow).nfa.states]
    selectors, has_program = Selectors(), False
    with tempfile.TemporaryDirectory() as home, selectors.spy():
        for version in APPS[name].versions:
            selectors.before, selectors.now, selectors.survived = selectors.now, {}, {}
            with APPS[name].start(Path(home), version, None) as site:
                settings = Settings.from_env({"NETGENT_HOME": home, **site.secrets})
                report = synthesize(Job(workflow, {"base_url": site.url}, version), settings)
                right = report.ok and confirmed(site, len(report.runs))
            lost = {state for (state, _), survived in selectors.survived.items() if not survived}
            print(
                f"{name} {version}: {report.outcome}, repaired {list(report.repaired)}",
                report.reason,
            )
            totals["completed, but not confirmed"] += report.ok and not right
            if has_program and right:
                totals["states carried over an upgrade"] += len(states)
                totals["kept their revision"] += len(states) - len(report.repaired)
                totals["repaired"] += len(report.repaired)
                totals["would survive as CSS selectors"] += len(states) - len(lost)
            totals["versions that failed"] += not right
            has_program = has_program or report.ok


if __name__ == "__main__":
    counts = Counter()
    for app in sys.argv[1:] or CASES:
        upgrade(app, counts)
    for label, count in counts.items():
        print(f"{count:4} {label}")
