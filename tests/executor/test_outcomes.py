import socket
import time

import pytest

from tests.sites import SIGN_IN_STEPS, check_password, note, serve, sign_in_page

CAPTCHA = "<h1>One more step</h1><p>Confirm that you are not a robot.</p>"


@pytest.mark.slow
def test_what_is_not_drift_has_its_own_outcome_and_is_not_repaired(project):
    site = project.site
    site.pages = {"/": "<a href=/next>Onward</a>", "/next": note("Finish", "/go")}
    project.steps("Click Onward", "Click Finish").made()
    for page, outcome in [
        ((503, note("Finish", "/go")), "unreachable"),
        ((429, "Slow down"), "blocked"),
        ((403, "No"), "blocked"),
        ((404, "Gone"), "failed"),
        (CAPTCHA, "blocked"),
        ("<script>fetch('/api')</script>", "unreachable"),
    ]:
        site.pages |= {"/next": page, "/api": (502, "")}
        report = project.synthesize()
        assert (report.outcome, report.repaired) == (outcome, ()), page
    assert len(site.posts()) == 2


def test_a_site_that_is_down_is_unreachable(project):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        project.site.url = f"http://127.0.0.1:{spare.getsockname()[1]}"
    report = project.steps("Click Start").synthesize()
    assert report.outcome == "unreachable"
    assert "ERR_CONNECTION_REFUSED" in report.reason


@pytest.mark.parametrize("page", [lambda _: time.sleep(20) or "", "<script>for (;;);</script>"])
def test_a_page_that_hangs_times_out(project, page):
    project.site.pages["/"] = page
    assert project.steps("Click Start").synthesize(timeout_s=1).outcome == "timed_out"


@pytest.mark.slow
def test_a_slow_page_is_not_drift(project):
    project.site.pages = {
        "/": "<a href=/next>Onward</a>",
        "/next": "<script>fetch('/api').then(() => b.hidden = false)</script>"
        f"<p id=b hidden>{note('Finish', '/go')}",
        "/api": "",
    }
    project.steps("Click Onward", "Click Finish", patience=1).made()
    project.site.pages["/api"] = lambda _: time.sleep(3) or ""
    assert project.replay().ok


@pytest.mark.slow
def test_a_button_that_does_nothing_does_not_complete_beside_a_ticking_clock(project):
    clock = "<p id=c>0</p><script>setInterval(() => c.textContent++, 300)</script>"
    project.site.pages["/"] = f"<button>Save</button>{clock}"
    report = project.steps("Wait 1 second", "Click Save").synthesize()
    assert report.outcome == "drifted"
    assert "had no effect" in report.reason


@pytest.mark.parametrize(
    ("field", "answer", "outcome"),
    [
        ("<input name=b required aria-label=Age>", "", "failed"),
        ("", "<p class=error>That name is taken.</p><input name=a aria-label=Name>", "failed"),
        ("", (500, "Oops"), "unreachable"),
    ],
)
def test_a_form_that_is_not_taken_does_not_complete(project, field, answer, outcome):
    form = (
        f"<form method=post action=/save><input name=a aria-label=Name>{field}<button>Save</button>"
    )
    project.site.pages = {"/": form, "/save": answer}
    assert (
        project.steps("Type Ada into the name field", "Click Save").synthesize().outcome == outcome
    )


@pytest.mark.slow
def test_a_write_that_fails_behind_the_page_does_not_complete(project):
    project.site.pages = {
        "/": note("Like", "/like"),
        "/like": lambda _: time.sleep(0.5) or (500, ""),
    }
    assert project.steps("Click Like").synthesize().outcome == "unreachable"


def test_a_state_that_comes_round_too_often_is_stuck(project):
    project.site.pages["/"] = "<h1>Queue</h1><a href=/>Refresh</a>"
    rules = """
        states:
          - {name: Queue, when: the heading "Queue" is shown, do: Click Refresh, max_visits: 2}
          - {when: the page says "Welcome", end: true}
        """
    report = project.write(rules).synthesize()
    assert (report.outcome, report.runs[-1].path) == ("stuck", ("Queue", "Queue"))


@pytest.mark.slow
def test_a_fail_state_never_met_before_still_fails_a_replay(project):
    project.site.pages = {
        "/": sign_in_page(),
        "/session": check_password,
        "/home": "<h1>Hello</h1>",
    }
    rules = f"""
        states:
          - {{when: the sign-in form is shown, do: "{SIGN_IN_STEPS}"}}
          - {{when: the page asks for a one-time code, fail: it needs a code}}
          - {{when: the page says "Hello", end: true}}
        """
    project.write(rules).made()
    project.site.pages["/home"] = "<h1>Hello</h1><label>Verification code <input></label>"
    report = project.replay()
    assert (report.outcome, report.reason.endswith("it needs a code")) == ("failed", True)


def test_a_secret_is_not_typed_on_another_origin(project):
    with serve() as other:
        other.pages = {"/": sign_in_page(), "/session": check_password, "/home": "Hello"}
        project.site.pages["/"] = (303, other.url)
        assert "origins:" in project.steps(SIGN_IN_STEPS).synthesize().reason
        assert other.posts() == []
        project.write(f"origins: [{other.url}]\nsteps: {SIGN_IN_STEPS}").made()


def test_a_password_refused_by_script_fails_with_no_message_and_no_reload(project):
    send = "onsubmit=\"fetch('/session',{method:'POST'}); return false\""
    project.site.pages = {"/": sign_in_page().replace("<form", f"<form {send}"), "/session": "{}"}
    assert "was refused" in project.steps(SIGN_IN_STEPS).synthesize().reason
    assert len(project.site.posts()) == 1


def test_a_click_that_lands_beside_its_target_is_made_again(project):
    # The button moves as it is pressed, and the answer of the panel behind could pass for its own.
    project.site.pages["/"] = f"""
        <style>button:focus {{ margin-left: 200px }}</style>
        <div onclick="this.append('Touched')">{note("Send", "/sent")}</div>"""
    project.steps("Click Send").made()
    project.site.requests.clear()
    assert project.replay().ok
    assert len(project.site.posts()) == 1
