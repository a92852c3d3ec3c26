import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from netgent.cli.main import netgent
from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.importing import import_original
from tests.sites import PASSWORD, check_password, note, sign_in_page

SHARED = sorted(Path("../shared/original-netgent").glob("*.json"))
EMAIL = "ada@example.org"


def call(kind, selector=None, **params):
    where = {"by": "css selector", "selector": selector, "x": 5, "y": 5} if selector else {}
    return {"type": kind, "params": where | params}


def state(name, checks, actions, end=""):
    return {"name": name, "checks": checks, "actions": actions, "end_state": end, "executed": []}


def result_file(url):
    opening = [call("type", "#input", text=url), call("press_key", key="enter"), call("terminate")]
    form = [
        call("type", "input[name=email]", text=""),
        call("type", 'input[type="password"]', text=PASSWORD),
        call("click", "form button"),
    ]
    return [
        state("Page", [call("url", url="chrome://new-tab-page/")], opening),
        state("Page", [call("text", text="Sign in Em..."), call("element", "form")], form),
        state("Home", [call("url", url=f"{url}home")], [call("click", "button.first")]),
    ]


def registry_file(url):
    actions = [
        {"type": "go_to_url", "params": {"url": url, "new_tab": False}},
        {"type": "input_text", "params": {"selector": "[name=email]", "text": "{{email}}"}},
        {"type": "input_text", "params": {"selector": "[name=password]", "text": "{{password}}"}},
        {"type": "send_keys", "params": {"keys": "Enter"}},
        {"type": "wait", "params": {"seconds": "0.1"}},
        {"type": "click_element", "params": {"selector": "button.first"}},
    ]
    return {
        "specification": "Sign in as <secret>email</secret> with <secret>password</secret>.",
        "parameters": ["email", "password"],
        "states": [{"checks": [{"type": "always_true", "params": {}}], "actions": actions}],
    }


def prompts_file(url):
    signing = [f"[1] Type {EMAIL} into the Email Field", f"[2] Type '{PASSWORD}' as the password"]
    return [
        {"name": "Start", "triggers": ["On a new tab"], "actions": [f"[1] Navigate to {url}"]},
        {
            "name": "Sign in",
            "triggers": ["If On Login Page", "Don't Use the URL as a Trigger"],
            "actions": [*signing, "[3] Click Sign in", "[4] Terminate"],
        },
        {
            "name": "Home",
            "triggers": ['If the page says "Welcome"'],
            "actions": ["[1] Click Save"],
            "end_state": "Done",
        },
    ]


def imported(project, document):
    (source := project.folder / "old.json").write_text(json.dumps(document))
    result = import_original(source, project.path, project.settings)
    project.path.write_text(project.path.read_text() + "patience: 2\n")
    return result


@pytest.fixture
def site(project):
    project.env["NETGENT_SECRET_EMAIL"] = EMAIL
    home = "<h1>Welcome</h1>" + note("Save", "/saved", attributes="class=first")
    project.site.pages |= {"/": sign_in_page(), "/session": check_password, "/home": home}
    return project.site


@pytest.mark.parametrize("make", [result_file, registry_file, prompts_file])
def test_each_format_imports_and_runs_and_keeps_no_credential(project, site, make):
    result = imported(project, make(f"{site.url}/"))
    assert bool(result.seeded) == (make is not prompts_file)
    assert (project.replay() if result.seeded else project.synthesize()).outcome == "completed"
    assert site.posts("/session")[0] == {"email": EMAIL, "password": PASSWORD}
    assert (site.posts()[-1], site.visits("/")) == ("/saved", len(site.posts("/saved")))
    for path in (project.path, *project.stored()):
        assert PASSWORD[:6].encode() not in path.read_bytes()


@pytest.mark.slow
def test_an_imported_state_heals_and_never_presses_what_took_its_selector(project, site):
    imported(project, result_file(f"{site.url}/"))
    assert project.made().synthesized == ()
    harmful = note("Delete account", "/deleted", attributes="class=first")
    site.pages["/home"] = "<h1>Welcome</h1>" + harmful + note("Save changes", "/saved")
    assert project.replay().outcome == "drifted"
    assert project.made().repaired == ("Home",)
    assert project.replay().ok
    assert (site.posts()[-1], site.posts("/deleted")) == ("/saved", [])


def test_an_end_state_that_tells_of_a_failure_fails_the_run(project, site):
    states = prompts_file(f"{site.url}/")
    refusal = {"name": "Closed", "triggers": ['If the page says "Closed"'], "actions": []}
    imported(project, [*states, refusal | {"end_state": "Error: the site is closed"}])
    site.pages["/"] = "<h1>Closed</h1>"
    report = project.synthesize()
    assert report.outcome == "failed"
    assert "the site is closed" in report.reason


def test_what_is_not_carried_over_is_listed_and_a_lost_click_fails_the_run(project):
    actions = [call("navigate", url="https://a.test"), call("ping"), call("click", x=1, y=2)]
    result = imported(project, [state("A", [], actions) | {"retries": 2}])
    assert [word for word in ("ping", "click", "retries") if word not in str(result.notes)] == []
    assert "not carried over" in compile_workflow(project.path).nfa.states[0].steps[0].failure


@pytest.mark.parametrize(
    ("text", "message"),
    [("[{", ":1: is not JSON"), ("{}", "no file of the original"), ("[]", "has no state")],
)
def test_a_bad_file_is_refused_and_nothing_is_written(tmp_path, text, message):
    (tmp_path / "old.json").write_text(text)
    arguments = ["import", f"{tmp_path}/old.json", "--out", f"{tmp_path}/new.yaml"]
    result = CliRunner().invoke(netgent, arguments, env={"NETGENT_HOME": f"{tmp_path}/home"})
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["old.json"]


@pytest.mark.parametrize("path", SHARED, ids=lambda path: path.stem)
def test_the_originals_own_files_import_with_every_state_seeded(project, path):
    result = import_original(path, project.path, project.settings)
    states = compile_workflow(project.path).nfa.states
    assert (result.unread, len(result.seeded)) == ((), len(states) * ("prompts" not in path.stem))
