"""How the grammar reads 300 sentences that were written without sight of it and never tuned on.

A model wrote them, and a model judged each reading. A reading that has changed since is listed, to
be judged again: set its `reading` and `right` in language.jsonl.
"""

import json
from collections import Counter
from pathlib import Path

from netgent.workflow.describing import describe_cue, describe_steps
from netgent.workflow.nfa import Rule
from netgent.workflow.prose import split_sentences
from netgent.workflow.reading import read_cue, read_sentence
from netgent.workflow.values import placeholders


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
        if (reading := reading_of(case["sentence"], case["kind"])) is None:
            totals["left open"] += 1
        elif reading == case.get("reading"):
            totals["read rightly" if case["right"] else "read wrongly"] += 1
        else:
            totals["not judged"] += 1
            print(f"{case['sentence']}\n  = {reading}")
    for verdict, count in totals.most_common():
        print(f"{count:4} {verdict} ({count / totals.total():.0%})")
