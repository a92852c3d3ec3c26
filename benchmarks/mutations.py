"""Seeded mutations of the lab's pages in Chromium: is the target found again, and never another?"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from netgent.browser.launch import Launch, fresh_browser
from netgent.browser.tab import COMMAND
from netgent.lab.streambox.site import streambox
from netgent.network.conditions import Condition
from netgent.network.isolation import LocalSite, isolated_network
from netgent.states.concrete import Action
from netgent.states.locating import locate
from netgent.states.matching import NO_FOCUS
from netgent.synthesis.grounding import Scene, ground
from netgent.workflow.file import BrowserSettings
from netgent.workflow.reading import read_sentence
from netgent.workflow.values import fill

MUTATE = Path(__file__).with_suffix(".js").read_text()
PARAMS = {"profile": "Ada", "run_id": "unused-run-id"}
# For each page, in the order of a visit: sentences, and how a redesign might reword each target.
PAGES = {
    "/login": {
        "Type x into the email field": ["E-mail address", "Your email", "Email or username"],
        "Type x into the password field": ["Your password", "Passphrase", "Enter password"],
        "Click the sign-in button": ["Log in", "Continue", "Sign in now", "Let's go"],
    },
    "/profiles": {"Choose the profile {{profile}}": ["ADA", "Watch as Ada", "Ada (you)"]},
    "/pin": {"Type x into the PIN field": ["Profile PIN", "Passcode", "4-digit code"]},
    "/": {
        "Go to Sports": ["Sport", "Live sports", "All sports", "Games and matches"],
        "Open the TV guide": ["Guide", "TV Guide & listings", "What's on"],
    },
}


def trial(tab, sentence, wordings, rng):
    def scene():
        return Scene(tab.observe().page, NO_FOCUS, PARAMS)

    def found(action, now):
        return locate(fill(action.locator, PARAMS), now.page, now.focus)

    tab.live.reload()
    before = scene()
    action, _ = ground(Action(read_sentence(sentence, PARAMS)[0]), before)
    [old] = found(action, before)
    kinds = [
        kind for kind in ("rename", "reword", "reorder", "wrap", "decoy") if rng.random() < 0.4
    ]
    kinds = [*kinds, "remove"] if rng.random() < 0.2 else kinds or ["reword"]
    wording = rng.choice(wordings)
    node = tab.live.evaluate_handle(COMMAND, ["node", old.id])
    target = tab.live.evaluate_handle(MUTATE, [node, kinds, wording, rng.randrange(1, 2**31 - 1)])
    truth = target.evaluate('node => node && document[Symbol.for("netgent")].idOf(node)')
    after = scene()
    broke = not (chosen := found(action, after))
    if broke and (repaired := ground(action, after)):
        chosen = found(repaired[0], after)
    # Another link to the same page is the same target.
    twin = chosen and old.href and (chosen[0].href, chosen[0].name) == (old.href, old.name)
    if chosen and (chosen[0].id == truth or twin):
        return "exists: repaired" if broke else "exists: the stored state still worked"
    verdict = f"{'exists' if truth else 'removed'}: {'WRONG ELEMENT' if chosen else 'refused'}"
    if verdict != "removed: refused":
        print(verdict, sentence, kinds, wording * ("reword" in kinds), *chosen, sep=" | ")
    return verdict


def main(count, seed):
    rng, totals = random.Random(seed), Counter()
    cases = [(path, sentence) for path, sentences in PAGES.items() for sentence in sentences]
    drawn = Counter(rng.choices(cases, k=count))
    with (
        tempfile.TemporaryDirectory() as home,
        streambox(Path(home), pin="always", banner="never") as site,
    ):
        at = site.address
        secrets = {name.rpartition("_")[2]: value for name, value in site.secrets.items()}
        with (
            isolated_network(
                Condition(), sites=[LocalSite(at.host, at.port, at.local_port)], outside=False
            ) as net,
            fresh_browser(Launch(BrowserSettings(), net.enter, [at.spki])) as tab,
        ):
            page = tab.live
            page.goto(site.start_url)
            for path, sentences in PAGES.items():
                page.wait_for_url(re.compile(rf"{at.host}{path}(\?|$)"))
                for sentence, wordings in sentences.items():
                    totals.update(
                        trial(tab, sentence, wordings, rng) for _ in range(drawn[path, sentence])
                    )
                page.reload()
                if path == "/login":
                    page.fill("[type=email]", "ada@example.org")
                if path in ("/login", "/pin"):
                    page.fill("[type=password]", secrets["PIN" if path == "/pin" else "PASSWORD"])
                    page.keyboard.press("Enter")
                elif path == "/profiles":
                    page.get_by_role("button", name="Ada").click()
    for verdict, number in sorted(totals.items()):
        print(f"{number:4} {verdict}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:] or (500, 2027)))
