import asyncio
import re
from pathlib import Path

import pytest

from netgent.api import InputError, NetGent, State, Workflow, detector
from tests.sites import PASSWORD, check_password, sign_in_page

EXAMPLES = re.findall(r"```python\n(.*?)```", Path("docs/python.md").read_text(), re.S)


def in_event_loop(work):
    async def main():
        return work()

    return asyncio.run(main())


@pytest.mark.slow
def test_the_manuals_example_runs_inside_an_event_loop(project):
    home = "<a href=/news>News</a> <a href=/sports>Sports</a>"
    project.site.pages |= {"/": sign_in_page(), "/session": check_password, "/home": home}
    project.site.pages |= {"/news": "<h1>News</h1>", "/sports": "<h1>Sports</h1>" + "goal " * 9999}
    names = {"home": project.folder, "password": PASSWORD, "url": project.site.url}
    in_event_loop(lambda: exec(EXAMPLES[0], names))
    assert set(names["flows"]["workflow"]) == {"news", "sports"}
    netgent, run = names["netgent"], names["netgent"].runs()[0]
    flows = in_event_loop(
        lambda: netgent.flows(project.folder / "store" / run.key / "capture.pcapng")
    )
    assert flows["bidirectional_packets"].sum() == run.capture.packets
    assert len(netgent.load().test.labels) > 0


def test_an_action_comes_from_an_entry_point_and_a_detector_from_code(project, monkeypatch):
    (about := project.folder / "mine-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[netgent.actions]\npost = mine:post\n")
    code = "def post(page, to): page.evaluate('to => fetch(to, {method: `POST`})', to)"
    (project.folder / "mine.py").write_text(code)
    monkeypatch.syspath_prepend(project.folder)

    @detector
    def is_titled(page, title):
        return page.title == title

    project.site.pages["/"] = "<title>Board</title><h1>Hello</h1>"
    rule = State(
        when='the detector "is_titled" holds with {{title}}',
        do='Run the action "post" with {{to}}',
        end=True,
    )
    params = {"title": "Board", "to": "/a"}
    flow = Workflow(name="own", start=project.site.url, params=params, patience=1, states=[rule])
    netgent = NetGent(project.folder / "home")
    assert in_event_loop(lambda: netgent.synthesize(flow)).ok
    assert netgent.replay(flow, {"to": "/b"}, capture=False).ok
    assert project.site.posts()[-1] == "/b"
    assert netgent.replay(flow, {"title": "Other"}, capture=False).outcome == "drifted"
    assert netgent.replay(flow, {"to": "http://["}, capture=False).outcome == "failed"


def test_bad_input_is_refused_before_a_browser_starts(tmp_path):
    flow = Workflow(name="a", start="https://a.test", steps='Run the action "nothing"')
    with pytest.raises(InputError, match=r'a\.yaml:3: there is no action "nothing"'):
        NetGent(tmp_path).compile(flow)
    with pytest.raises(InputError, match="payloads"):
        NetGent(tmp_path).replay(flow, payloads="header")
