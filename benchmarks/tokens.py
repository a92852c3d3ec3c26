"""What the design's example costs in tokens, and how a small real model answers its questions.

The cost is counted with a scripted model that answers rightly, by SmolLM2's tokenizer over each
whole request, schema included. The same requests then go to SmolLM2 under llama.cpp.
"""

import json
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from tokenizers import Tokenizer

from benchmarks._smollm import MODEL, small_model
from netgent.lab.streambox.catalog import TOWNS
from netgent.lab.streambox.site import streambox
from netgent.pipeline.jobs import Batch, Job
from netgent.pipeline.replay import replay
from netgent.pipeline.synthesize import synthesize
from netgent.repository.revisions import open_repository
from netgent.settings import Settings
from netgent.synthesis.model import Model
from tests.synthesis.models import choice, question, scripted_model

RULES = Path("include/workflows/video-on-demand/sports-replay.yaml")
SENTENCE = RULES.with_name("sports-replay-prose.yaml")
# What marks each state's page, and each step's target.
PAGES = [
    ("Cookie banner", "button: Accept all"),
    ("Sign in", "field: Password"),
    ("PIN", "PIN"),
    ("Choose profile", "heading: Who"),
    ("Watch", "slider:"),
    ("Sports", "heading: Sports"),
    ("Home", "link: Sports"),
]
TARGETS = {
    "accept": ("Accept all",),
    "email": ("field: Email",),
    "password": ("field: Password",),
    "sign-in": ("button: Sign in", "button: Continue", "button: Log in"),
    "Ada": ("Ada",),
    "PIN": ("field:",),
    "Sports": ("link: Sports",),
    "slider": ("slider: Seek", "slider:"),
}


def right_answer(request):
    asked = question(request)
    listed = asked["page"]["elements"]
    if "states" in asked:
        marked = (state for state, mark in PAGES if any(mark in label for label in listed))
        state = next((state for state in marked if state in asked["states"]), "none")
        return {"state": state, "evidence": choice(request, "evidence", "heading", "button")}
    if "first video" in asked["step"]:
        return {"element": choice(request, "element", *TOWNS)}
    words = next(words for key, words in TARGETS.items() if key in asked["step"])
    return {"element": choice(request, "element", *words)}


def cost(label, workflow, env, **site_options):
    with (
        tempfile.TemporaryDirectory() as home,
        streambox(Path(home), pin="always", banner="always") as site,
    ):
        settings = Settings.from_env({"NETGENT_HOME": home, **site.secrets, **env})
        report = synthesize(Job(workflow), settings)
        confirmed = report.ok and site.visits()[-1].played_s(295) > 0
        print(
            f"{label}: {report.outcome}, confirmed {confirmed}, "
            f"{report.model_calls} calls, {report.tokens} tokens {report.reason}"
        )
        if site_options:
            print(
                f"  Replay: {replay(Job(workflow), Batch(capture=False), settings).tokens} tokens"
            )
            site.switch(**site_options)
            report = synthesize(Job(workflow), settings)
            print(
                f"  Repair of {report.repaired}: {report.outcome}, "
                f"{report.tokens} tokens {report.reason}"
            )


def main():
    tokenizer = Tokenizer.from_file(str(MODEL.folder() / "tokenizer.json"))
    named = {"NETGENT_MODEL": "openai:smollm2"}
    os.environ["OPENAI_API_KEY"] = "unused"
    asked, ask = {}, Model.ask

    def noting(model, task, facts, shape, state, picture=None):
        answer = ask(model, task, facts, shape, state, picture)
        asked[json.dumps(facts)] = (task, facts, shape, answer)
        return answer

    with scripted_model(right_answer, lambda text: len(tokenizer.encode(text))) as (url, _):
        os.environ["OPENAI_BASE_URL"] = url
        cost("Rules, with a model at hand", RULES, named)
        cost("One sentence, with a model at hand", SENTENCE, named)
        with patch.object(Model, "ask", noting):
            everything = named | {"NETGENT_MODEL_DECIDES": "all"}
            cost("Every decision to the model", RULES, everything, look="redesigned")

    with (
        tempfile.TemporaryDirectory() as home,
        small_model(Path(home)) as url,
        open_repository(f"sqlite:///{home}/s.db") as stored,
    ):
        os.environ["OPENAI_BASE_URL"] = url
        model, right = Model(named["NETGENT_MODEL"], stored, 10**6), 0
        for task, facts, shape, wanted in asked.values():
            part = next(iter(shape))
            got = model.ask(task, facts, shape, "")[part]
            # Any item shows which list is meant.
            same = got == wanted[part] or (
                "first video" in facts.get("step", "") and any(town in got for town in TOWNS)
            )
            right += same
            print(f"  {'right' if same else 'wrong'}: {got} (wanted {wanted[part]})", flush=True)
        print(f"SmolLM2-1.7B: {right} of {len(asked)} right, in {model.tokens.total()} tokens")


if __name__ == "__main__":
    main()
