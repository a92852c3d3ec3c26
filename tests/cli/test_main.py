"""The commands as a user runs them, on the lab, judged by its servers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from netgent.lab.apps.wagtail import wagtail
from netgent.lab.streambox.site import streambox

WORKFLOWS = Path("include/workflows")


@pytest.fixture
def netgent(tmp_path):
    def run(*arguments, status=0, **env):
        command = [Path(sys.executable).with_name("netgent"), *arguments]
        env = os.environ | {"NETGENT_HOME": str(tmp_path)} | env
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout + done.stderr

    return run


def test_the_example_as_one_sentence_replays_with_and_without_the_pin(netgent, tmp_path):
    workflow = WORKFLOWS / "video-on-demand/sports-replay-prose.yaml"
    with streambox(tmp_path, pin="always", banner="always") as site:
        assert "netgent synthesize" in netgent("replay", workflow, status=2, **site.secrets)
        assert "NETGENT_SECRET_STREAMBOX_PASSWORD" in netgent("synthesize", workflow, status=2)
        made = netgent("synthesize", workflow, "--json", **site.secrets)
        assert (made["outcome"], made["tokens"], made["repaired"]) == ("completed", 0, [])
        assert site.visits()[-1].pin_attempts == (True,)
    with streambox(tmp_path, pin="never", banner="never") as site:
        options = ("--json", "--pace", "none", "--no-capture")
        [run] = netgent("replay", workflow, *options, **site.secrets)["runs"]
        [visit] = site.visits()
        assert (visit.profile, visit.pin_attempts, run["valid"]) == ("Ada", (), True)
        assert visit.played_s(298) > 1
        wrong = site.secrets | {"NETGENT_SECRET_STREAMBOX_PASSWORD": "not-this-one"}
        assert netgent("replay", workflow, *options, status=1, **wrong)["outcome"] == "failed"
        netgent("replay", workflow, *options, status=1, **site.secrets)
        assert "Unlocked" in netgent("states", "unlock", "streambox")
        assert netgent("states", "unlock") == "No account is locked.\n"
    qoe = Path(run["uri"], "qoe.jsonl").read_text().splitlines()
    assert json.loads(qoe[-1])["position_s"] > 300


def test_a_page_is_published_on_wagtail(netgent, tmp_path):
    with wagtail(tmp_path) as site:
        workflow = WORKFLOWS / "productivity/publish-page.yaml"
        netgent("synthesize", workflow, "--set", f"base_url={site.url}", **site.secrets)
        assert [page.live for page in site.pages() if "Field notes" in page.title] == [True, True]


def test_compile_says_what_is_unread_and_bad_input_has_status_two(netgent, tmp_path):
    path = tmp_path / "flow.yaml"
    path.write_text("start: https://example.org\nsteps: Click Go. Pick whatever suits you.\n")
    assert netgent("compile", path, "--json")["unread"] == ["Pick whatever suits you"]
    assert "1 of the sentences need a model" in netgent("compile", path)
    assert "[*] --> s0" in netgent("compile", path, "--mermaid")
    assert 'no parameter "size"' in netgent("synthesize", path, "--set", "size=3", status=2)
    path.write_text("start: https://example.org\nstepz: Click Go\n")
    assert f'{path}:2: unknown key "stepz". Did you mean "steps"?' in netgent(
        "compile", path, status=2
    )
