"""A planted secret is found nowhere, hostile text stays text, and what is stored is private."""

import base64
import csv
import html
import json
import os
import sys
import time
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote, quote_plus

import psutil
import pytest
from click.testing import CliRunner

from netgent.browser.launch import Launch, fresh_browser
from netgent.cli.main import netgent
from netgent.repository.revisions import open_repository
from netgent.settings import Settings
from netgent.traces.store import open_store
from netgent.workflow.file import BrowserSettings
from tests.datasets.samples import add_run, traffic
from tests.repository.samples import revision
from tests.sites import PASSWORD, SIGN_IN_STEPS, note, project_fixture, sign_in_page
from tests.synthesis.models import choice, scripted_model

project = pytest.fixture(project_fixture)
NETGENT = Path(sys.executable).with_name("netgent")
API_KEY = "sk-planted-key"
HOSTILE = "=1+1<script>alert(1)</script>/../../../x'); DROP TABLE revision;--$(touch x)\x1b]0;t\x07"
ECHO = """<title>{text}</title><h1>Hello {text}</h1><a href="/?t={url}">{text}</a>
<input aria-label="{text}" value="{text}"><script>const secret = {json};
console.log(secret); document.cookie = "t=" + encodeURIComponent(secret);
history.pushState(0, "", "/home?" + new URLSearchParams({{t: secret}}));
for (const user of ["a:", "ab:", "abc:"]) fetch("/api?t=" + btoa(user + secret),
  {{headers: {{Authorization: "Basic " + btoa(user + secret)}}}});
fetch("/api?next=" + encodeURIComponent("/?t=" + encodeURIComponent(secret)));
fetch("/api", {{method: "POST", body: JSON.stringify({{secret}})}})</script>"""


def forms(secret):
    """Base64 comes in three forms, by where in its input the secret begins."""
    shifted = [base64.b64encode(bytes(n) + secret.encode()).decode()[4:-4] for n in range(3)]
    escaped = [quote(secret), quote_plus(secret), quote(quote(secret)), html.escape(secret)]
    return [secret, *escaped, *shifted, secret.encode().hex()]


def watched(project, *arguments, prefix=(), look=psutil.Process.cmdline):
    """Runs a command. Returns its status, its output, and what `look` saw of its processes."""
    seen = []
    with (output := project.folder / "output").open("w") as file:
        process = psutil.Popen(
            [*prefix, NETGENT, *arguments], env=os.environ | project.env, stdout=file, stderr=file
        )
    while process.poll() is None:
        with suppress(psutil.Error, OSError):
            seen += map(look, process.children(recursive=True))
        time.sleep(0.05)
    return process.returncode, output.read_text(), seen


@pytest.mark.slow
def test_a_secret_that_the_page_echoes_reaches_no_file_output_prompt_or_argument(project):
    ways = {"text": html.escape(PASSWORD), "url": quote(PASSWORD), "json": json.dumps(PASSWORD)}
    home = ECHO.format(**ways)
    project.site.pages = {"/": sign_in_page(), "/session": home + note("Get cracking", "/go")}
    project.steps(SIGN_IN_STEPS, "Extract the heading", "Click the begin button")
    collect = ("collect", project.path, "--pace", "none", "--keep", "har", "--json")
    script = lambda request: {"element": choice(request, "element", "cracking")}  # noqa: E731
    with scripted_model(script) as (url, prompts):
        project.env |= {"NETGENT_MODEL": "openai:m", "OPENAI_BASE_URL": url}
        project.env |= {"OPENAI_API_KEY": API_KEY}
        good = watched(project, *collect)
        project.site.pages["/session"] = home
        drifted = watched(project, *collect)
    runs = json.loads(watched(project, "runs", "--json")[1])["runs"]
    pages = [watched(project, "report", *subject) for subject in ([], *([r["uri"]] for r in runs))]
    states = watched(project, "states", "list", "--json")

    assert [run["outcome"] for run in runs] == ["completed", "drifted"], (good[1], drifted[1])
    assert {page[0] for page in pages} == {0}
    assert prompts and "chrom" in str(good[2])
    places = {str(path): path.read_bytes() for path in project.stored()}
    places["output, arguments and prompts"] = repr((good, drifted, states, prompts)).encode()
    wanted = [form.encode() for form in (*forms(PASSWORD), "pa55", *forms(API_KEY))]
    assert [(name, f) for name, data in places.items() for f in wanted if f in data] == []
    assert [p for p in (project.folder / "home").rglob("*") if p.stat().st_mode & 0o077] == []


@pytest.mark.slow
def test_hostile_text_in_a_page_or_a_parameter_is_only_matched_and_typed(project):
    label = "a\"] >> *, [x='\\ {{password}} $(touch x) </script>"
    field = "<form method=post action=/say><input name=text placeholder=Message></form>"
    project.site.pages["/"] = note("Delete", "/bad") + note(html.escape(label), "/go") + field
    steps = ("Click {{label}}", "Type {{label}} into the message box and press Enter")
    project.steps(*steps, label=label).made()
    assert set(project.site.posts()) == {"/go", "/say"}
    assert {form["text"] for form in project.site.posts("/say")} == {label}

    project.site.pages["/"] = note(html.escape(HOSTILE), "/bad")
    status, said, _ = watched(project, "synthesize", project.path)
    assert (status, "alert(1)" in said, "\x1b" in said) == (1, True, False)


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names = set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)


def test_a_hostile_name_stays_text_in_paths_pages_tables_sql_and_the_terminal(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    settings = Settings.from_env()
    for number, name in enumerate([HOSTILE, ".."] * 2):
        facts = {"app": name, "app_version": name, "labels": {"campaign": "c"}}
        add_run(open_store(settings.store), f"run{number}", name, traffic(number, 500), **facts)
    with open_repository(settings.database_url) as repository:
        repository.save([revision(HOSTILE, app=HOSTILE)])
        [saved] = repository.revisions(HOSTILE)
    said = ""
    for line in (
        *("runs", "runs run0", "states list", f"states show {saved.id}", "states export out/s"),
        *("dataset --export csv --out out/csv", "dataset default --export pcap --out out/pcap"),
        *("report", "report run0"),
    ):
        result = CliRunner().invoke(netgent, line.split(), color=True)
        assert result.exit_code == 0, result.output
        said += result.output

    assert "DROP TABLE" in said and "\x1b" not in said
    assert {path.name for path in tmp_path.iterdir()} == {".netgent", "out"}
    assert len(list(tmp_path.glob("out/pcap/raw/*/*.pcap"))) == 4
    pages = [path.read_text() for path in tmp_path.rglob("*.html")]
    assert ["alert(1)" in page and "script" not in Tags(page).names for page in pages] == [True] * 2
    with Path("out/csv/train.csv").open() as file:
        assert {row["label"] for row in csv.DictReader(file)} == {f"'{HOSTILE}", ".."}
    assert "<script>" not in Path("out/csv/README.md").read_text()
    assert [path for path in Path(".netgent").rglob("*") if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter22@127.0.0.1:1/states",
        "postgresql://ada@127.0.0.1:1/states?password=hunter22",
        "postgresql://ada:hunter22/states",
    ],
)
def test_the_repositorys_password_is_in_no_error(url):
    result = CliRunner().invoke(netgent, ["states", "list"], env={"NETGENT_DATABASE_URL": url})
    assert isinstance(result.exception, SystemExit)
    assert result.output and "hunter22" not in result.output


@pytest.mark.slow
def test_chromium_keeps_its_sandbox_for_an_ordinary_user(project):
    def look(process):
        status = Path(f"/proc/{process.pid}/status").read_text()
        return " ".join(process.cmdline()), status.partition("NSpid:")[2].partition("\n")[0].split()

    project.site.pages["/"] = note("Go", "/go")
    project.steps("Click Go", "Wait 1 second").made()
    as_user = ("unshare", "--map-user=1000", "--map-group=1000")
    _, said, seen = watched(project, "replay", project.path, prefix=as_user, look=look)
    ours = len(look(psutil.Process())[1])

    assert "Outcome: completed" in said
    assert not any("--no-sandbox" in line for line, _ in seen)
    assert {len(ids) > ours for line, ids in seen if "--type=renderer" in line} == {True}


@pytest.mark.slow
def test_a_screenshot_hides_a_secret_without_telling_it_to_the_page(project):
    spy = """<script>const heard = []; const includes = String.prototype.includes;
    String.prototype.includes = function (s) { heard.push(s); return includes.call(this, s) }
    </script>"""
    pictures = []
    with fresh_browser(Launch(BrowserSettings())) as tab:
        for text in ("hunter22", "hunter22 again", "nothing"):
            project.site.pages["/"] = f"{spy}<p>{text}</p><input value='{text}'>"
            tab.live.goto(project.site.url)
            pictures.append(tab.screenshot(["hunter22", "never shown"]))
            assert "never shown" not in tab.live.evaluate("heard.map(String)")
    assert pictures[0] == pictures[1] != pictures[2]
