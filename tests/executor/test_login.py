import shutil

import pytest

from netgent.pipeline.jobs import Job
from netgent.pipeline.login import login

TOKEN = "5f1c0ffee0ddba11"


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_runs_start_from_a_login_made_in_a_visible_browser(project, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    site = project.site
    site.pages["/"] = (
        f"<script>document.cookie = 'id={TOKEN}'; fetch('/in', {{method: 'POST'}})</script>"
    )
    project.steps('Check that the page says "Welcome"')
    saved = login(Job(project.path), project.settings, lambda: bool(site.posts()))
    site.pages["/"] = lambda form: f"<h1>Welcome {form['cookie']}</h1>" if form else "<h1>Who?</h1>"
    project.made()
    assert project.replay({"email": "someone-else@example.org"}).outcome == "failed"
    assert not project.steps("Click Nowhere").synthesize().ok
    assert saved.stat().st_mode & 0o077 == 0
    assert [path for path in project.stored() if TOKEN.encode() in path.read_bytes()] == [saved]
