"""How the grammar read 300 sentences that were written without sight of it.

language.jsonl has each reading as it was before anyone had looked at the sentences, and a model's
verdict on it. Readings that have changed since are listed: they are no longer blind, and change no
figure. A new figure takes new sentences.
"""

import json
from collections import Counter
from pathlib import Path

from netgent.workflow.describing import describe_cue, describe_steps
from netgent.workflow.nfa import Rule
from netgent.workflow.prose import split_sentences
from netgent.workflow.reading import read_cue, read_sentence
from netgent.workflow.values import placeholders

VERDICTS = {True: "read rightly", False: "read wrongly", None: "left open"}


def reading_of(text, kind):
    """None if any of it is left open."""
    params = dict.fromkeys([*placeholders(text), "email", "username", "password"], "")
    sentences = split_sentences(text)
    if kind == "when":
        cues = [read_cue(sentence, params) for sentence in sentences]
        unread = any(Rule(name="", when=cue).unread for cue in cues)
        return None if unread else " and ".join(map(describe_cue, cues))
    steps = tuple(step for sentence in sentences for step in read_sentence(sentence, params))
    return None if Rule(name="", steps=steps).unread else describe_steps(steps)


if __name__ == "__main__":
    totals = Counter()
    for line in Path(__file__).with_suffix(".jsonl").read_text().splitlines():
        case = json.loads(line)
        verdict = VERDICTS[case.get("right")]
        totals[verdict] += 1
        if (reading := reading_of(case["sentence"], case["kind"])) != case.get("reading"):
            print(f"Was {verdict}: {case['sentence']}\n  now {reading or 'left open'}")
    for verdict, count in totals.most_common():
        print(f"{count:4} {verdict} ({count / totals.total():.0%})")
