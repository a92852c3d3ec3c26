"""The time to look at a page of 20,000 nodes and choose among 100 states."""

import statistics
import time

from netgent.browser.launch import Launch, fresh_browser
from netgent.executor.choice import choose
from netgent.states.concrete import Action, ConcreteState, Holds, Locator, Present
from netgent.states.matching import NO_FOCUS
from netgent.workflow.file import BrowserSettings
from netgent.workflow.nfa import Rule
from netgent.workflow.reading import read_cue, read_sentence
from tests.sites import serve

CUES = ('the page says "Stage {}"', 'the heading "Stage {}" is shown', 'a "Go {}" button is shown')
ROW = "<li class=row><a href=/{0}>Story {0}</a><p>About <b>topic</b> {0}</p><button>Like</button>"


def states():
    for n in range(100):
        cue, [step] = read_cue(CUES[n % 3].format(n), {}), read_sentence(f'Click "Go {n}"', {})
        locator = Locator("button", step.target, "click", f"Go {n}")
        state = ConcreteState((Holds(cue), Present((locator,))), (Action(step, locator),))
        yield Rule(name=str(n), when=cue, steps=(step,)), state


def main():
    pairs = list(states())
    rules, variants = [rule for rule, _ in pairs], {rule.name: [state] for rule, state in pairs}
    with serve() as site, fresh_browser(Launch(BrowserSettings())) as tab:
        rows = "".join(map(ROW.format, range(4000)))
        site.pages["/"] = f"<h1>Stage 99</h1><button>Go 99</button><ul>{rows}</ul>"
        tab.live.goto(site.url)
        looking, choosing = [], []
        for _ in range(7):
            tab.live.evaluate("document.body.dataset.changed = Math.random()")
            began = time.perf_counter()
            page = tab.observe().page
            seen = time.perf_counter()
            assert choose(rules, variants, page, NO_FOCUS).rule.name == "99"
            looking.append(seen - began)
            choosing.append(time.perf_counter() - seen)
    print(f"Looking at the changed page: {statistics.median(looking) * 1e3:.0f} ms")
    print(f"Choosing among 100 states: {statistics.median(choosing) * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
