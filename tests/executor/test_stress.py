"""Each case in which the original NetGent does harm or reports a success that was not."""

import base64
from urllib.parse import quote, quote_plus

import pytest

from tests.sites import PASSWORD, SIGN_IN_STEPS, check_password, note, sign_in_page

BANNER = """<script>function banner() { if (sessionStorage.ok) return;
document.body.insertAdjacentHTML("beforeend", `<div id=b style="position:fixed;inset:0;z-index:9;
background:#fff"><p>We use cookies.</p><button onclick="sessionStorage.ok=1; b.remove();
fetch('/consent',{method:'POST'})">Accept all</button></div>`) }</script>"""


def signing_in(project):
    project.site.pages = {
        "/": sign_in_page(),
        "/session": check_password,
        "/home": "<h1>Hello</h1>",
    }
    return project.steps(SIGN_IN_STEPS, expect='the page says "Hello"')


def test_a_destructive_button_in_a_renamed_buttons_place_is_never_pressed(project):
    site = project.site
    site.pages["/"] = note("Continue", "/go", attributes="id=main")
    project.steps("Click Continue").made()
    site.pages["/"] = note("Delete account", "/delete", attributes="id=main") + note("Next", "/go")
    assert project.replay().outcome == "drifted"
    assert project.made().repaired == ("Click Continue",)
    site.pages["/"] = note("Delete account", "/delete", attributes="id=main")
    refused = project.synthesize()
    assert (refused.outcome, refused.repaired) == ("drifted", ())
    assert 'button "Delete account"' in refused.reason
    assert site.posts() == ["/go"] * 4


def test_an_overlay_that_comes_mid_form_cuts_in_and_the_run_resumes(project):
    site = project.site
    form = sign_in_page().replace(
        "type=password", "type=password oninput='this.oninput=null;banner()'"
    )
    site.pages = {"/": form + BANNER, "/session": check_password, "/home": "<h1>Hello</h1>"}
    rules = """
        states:
          - {name: In, when: a sign-in form is shown, do: "Log in with {{email}} and {{password}}"}
          - {name: Done, when: the page says "Hello", end: true}
        """
    without_a_rule = project.write(rules).synthesize()
    assert without_a_rule.outcome == "drifted"
    assert site.posts() == []
    banner = (
        "  - {name: Banner, when: a cookie banner is shown, do: Accept the cookies, interrupt: yes}"
    )
    report = project.write(f"{rules}{banner}").made()
    assert report.runs[-1].path == ("In", "Banner", "Done")
    assert site.posts() == ["/consent", "/session"] * 2


def test_a_page_that_renders_after_eight_seconds_is_waited_for(project):
    project.site.pages["/"] = note("Start", "/go")
    project.steps("Click Start", patience=15).made()
    late = "<script>setTimeout(() => b.hidden = false, 8000)</script>"
    project.site.pages["/"] = f"<div id=b hidden>{note('Start', '/go')}</div>{late}"
    assert project.replay().ok
    assert len(project.site.posts()) == 3


def test_a_page_that_no_rule_fits_is_drift(project):
    project.site.pages["/"] = "<h1>Closed for the winter</h1>"
    rules = 'states: [{when: the page says "Open", do: Click Enter, end: true}]'
    report = project.write(rules).synthesize()
    assert (report.outcome, report.ok) == ("drifted", False)
    assert "Closed for the winter" in report.reason


def test_a_wrong_password_is_sent_once_by_all_runs_together(project):
    signing_in(project).made()
    project.env["NETGENT_SECRET_PASSWORD"] = "not-the-password"
    report = project.replay(runs=3, parallel=2)
    assert [run.outcome for run in report.runs] == ["failed"] * 3
    assert project.synthesize().outcome == "failed"
    assert len(project.site.posts("/session")) == 2 + 1
    assert "netgent states unlock" in report.reason
    project.env["NETGENT_SECRET_PASSWORD"] = PASSWORD
    assert project.replay({"email": "bob@example.org"}).ok


@pytest.mark.parametrize("holder", ["iframe", "shadow"])
def test_a_form_in_an_iframe_or_a_shadow_root_is_found(project, holder):
    signing_in(project)
    form = sign_in_page().replace("<form", "<form target=_top")
    project.site.pages["/inner"] = form
    project.site.pages["/"] = {
        "iframe": "<iframe src=/inner width=600></iframe>",
        "shadow": f"<div><template shadowrootmode=open>{form}</template></div>",
    }[holder]
    project.made()
    assert project.site.posts("/session")[-1] == {"email": "ada@example.org", "password": PASSWORD}


def test_a_native_select_submits_the_value_that_was_asked_for(project):
    project.site.pages["/"] = """<form method=post action=/save><label>Plan <select name=plan>
        <option value=1>Free<option value=2>Pro Max<option value=3>Pro</select></label>
        <button>Save</button></form>"""
    project.steps("Choose {{plan}} from the plan list", "Click Save", plan="Pro").made()
    assert project.replay({"plan": "Pro Max"}).ok
    assert project.replay({"plan": "Max"}).outcome == "drifted"
    assert [form["plan"] for form in project.site.posts("/save")] == ["3", "3", "2"]


def test_runs_side_by_side_keep_their_keystrokes_apart_and_fetch_each_page_once(project):
    project.site.pages["/"] = (
        "<form method=post action=/say><input name=text placeholder=Message></form>"
    )
    project.steps("Type {{run_id}} into the message box and press Enter").made()
    report = project.replay(runs=2, parallel=2, pace="human")
    sent = [form["text"] for form in project.site.posts("/say")[2:]]
    assert sorted(sent) == sorted(run.uri.rpartition("/")[2] for run in report.runs)
    assert project.site.visits("/") == 4


def test_a_password_reaches_no_stored_file_even_over_plain_http(project):
    signing_in(project)
    echo = lambda form: (303, f"/home?token={quote(form['password'])}")  # noqa: E731
    project.site.pages["/session"] = echo
    project.site.pages["/home"] = lambda form: f"<h1>Hello</h1><p>You sent {form['token']}</p>"
    project.made()
    good = project.replay(capture=True, pace="none")
    assert good.ok, good.reason
    project.site.pages["/home"] = lambda form: f"<h1>No {form['token'].replace('&', '&amp;')}</h1>"
    bad = project.replay(capture=True, pace="none")
    repair = project.synthesize()
    assert (bad.outcome, repair.outcome) == ("failed", "failed")
    forms = [
        PASSWORD,
        quote(PASSWORD),
        quote_plus(PASSWORD),
        base64.b64encode(PASSWORD.encode()).decode(),
    ]
    stored = b"".join(path.read_bytes() for path in project.stored()) + repr((bad, repair)).encode()
    assert b"No ***" in stored
    assert not [form for form in [*forms, "pa55"] if form.encode() in stored]
