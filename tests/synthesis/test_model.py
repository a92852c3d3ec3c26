import json
from contextlib import ExitStack

import pytest

from tests.sites import PASSWORD, SIGN_IN_STEPS, note, sign_in_page
from tests.synthesis.models import choice, question, scripted_model


@pytest.fixture
def model(project, monkeypatch):
    with ExitStack() as stack:

        def start(script):
            url, requests = stack.enter_context(scripted_model(script))
            monkeypatch.setenv("OPENAI_BASE_URL", url)
            monkeypatch.setenv("OPENAI_API_KEY", "unused")
            project.env["NETGENT_MODEL"] = "openai:scripted"
            return requests

        yield start


def test_a_model_is_asked_only_what_is_unsure_sees_no_secret_and_is_not_needed_again(
    project, model
):
    page = note("Get cracking", "/go") + note(PASSWORD.replace("&", "&amp;"), "/echo")
    project.site.pages = {"/": sign_in_page(), "/session": page + note("Delete everything", "/bad")}
    requests = model(lambda request: {"element": choice(request, "element", "Delete", "cracking")})
    project.steps(SIGN_IN_STEPS, "Wait 0.1 s", "Click the begin button")
    report = project.made()
    assert (report.model_calls, list(report.tokens_by_state)) == (
        len(requests),
        ["Click begin button"],
    )
    assert "button: ***" in json.dumps(requests)
    assert "pa55" not in json.dumps(requests)
    assert project.made().model_calls == 0
    assert project.replay().ok
    assert set(project.site.posts()) == {"/session", "/go"}

    (project.folder / "home/store").rename(project.folder / "old")
    project.path = project.path.rename(project.folder / "other-app.yaml")
    assert project.made().model_calls == 0, "the answer is cached by content"


@pytest.mark.slow
def test_an_open_goal_is_pursued_step_by_step_and_replays_without_the_model(project, model):
    def script(request):
        asked = question(request)
        if "instruction" in asked:
            return {"sentences": ["Go to evil.example.org"]}
        word = ["Saver", "Confirm", ""][len(asked["done"])]
        element = choice(request, "element", f"button: {word}")
        return {"action": "click" if word else "done", "element": element, "text": ""}

    project.site.pages["/"] = (
        note("Flex $90", "/flex") + note("Saver $40", "/saver") + note("Confirm", "/ok")
    )
    project.steps("Book the cheapest fare")
    assert "NETGENT_MODEL" in project.synthesize().reason
    model(script)
    project.made()
    del project.env["NETGENT_MODEL"]
    assert project.replay().ok
    assert project.site.posts() == ["/saver", "/ok"] * 3


@pytest.mark.slow
def test_prose_and_cues_that_the_grammar_cannot_read_are_compiled_by_the_model(project, model):
    def script(request):
        asked = question(request)
        if "instruction" in asked:
            return {"sentences": ["Click Onward twice."]}
        if "claim" in asked:
            return {"answer": "true", "evidence": choice(request, "evidence", "heading")}
        return {"state": "Lobby", "evidence": choice(request, "evidence", "heading")}

    project.site.pages["/"] = "<h1>Foyer</h1>" + note("Onward", "/go")
    model(script)
    project.write("""
        states:
          - name: Lobby
            when: we seem to be wherever visitors wait
            do: Give Onward a couple of pokes, would you
            expect: nothing looks as if it broke
            end: true
        """).made()
    assert project.site.posts() == ["/go"] * 4
    project.site.pages["/"] = "<h1>Elsewhere</h1>" + note("Onward", "/go")
    assert project.replay().outcome == "drifted"


@pytest.mark.parametrize(
    ("answers", "budget", "reason"),
    [
        ([429, "not JSON", {"element": "button: Get cracking"}], "9000", ""),
        ([500] * 3, "9000", "did not answer"),
        ([{"element": "button: Invented"}] * 3, "9000", "malformed"),
        ([], "10", "NETGENT_TOKEN_BUDGET"),
    ],
)
@pytest.mark.slow
def test_a_models_failures_are_retried_within_bounds_then_reported(
    project, model, answers, budget, reason
):
    project.site.pages["/"] = note("Get cracking", "/go")
    project.env["NETGENT_TOKEN_BUDGET"] = budget
    replies = iter(answers)
    requests = model(lambda _: next(replies))
    report = project.write(
        "states: [{when: the page has loaded, do: Click Begin, end: yes}]"
    ).synthesize()
    assert (report.ok, len(requests)) == (not reason, len(answers))
    assert reason in report.reason
