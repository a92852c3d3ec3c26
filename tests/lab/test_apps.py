"""Each third-party app starts, and its own state shows what a browser did to it."""

import time

import pytest

from netgent.browser.launch import find_browser
from netgent.errors import InputError
from netgent.lab.apps import common, widgets
from netgent.lab.apps.isso import isso
from netgent.lab.apps.mediamtx import mediamtx
from netgent.lab.apps.miniwob import TASKS, miniwob
from netgent.lab.apps.notebook import notebook
from netgent.lab.apps.wagtail import USERNAME, Page, wagtail
from netgent.lab.playback import played_s
from netgent.lab.registry import find_app

pytestmark = pytest.mark.slow


def eventually(page, holds, timeout_s=30):
    deadline = time.monotonic() + timeout_s
    while not holds():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def test_wagtail_shows_a_page_that_was_published(page, tmp_path):
    with wagtail(tmp_path) as site:
        page.goto(f"{site.start_url}pages/add/home/homepage/3/")
        page.fill("[name=username]", USERNAME)
        page.fill("[name=password]", common.PASSWORD)
        page.keyboard.press("Enter")
        page.fill("[name=title]", "News")
        page.locator("[name=slug]").evaluate("field => field.value = 'news'")
        page.locator("[name=action-publish]").dispatch_event("click")
        eventually(page, lambda: Page("News", "/home/news/", live=True) in site.pages())


def test_notebook_shows_the_code_that_a_kernel_ran(page, tmp_path):
    with notebook(tmp_path, "6") as site:
        page.goto(f"{site.start_url}?token={common.PASSWORD}")
        page.wait_for_function("() => !!window.Jupyter?.notebook_list")
        path = page.evaluate("Jupyter.notebook_list.contents.new_untitled('', {type: 'notebook'})")
        page.goto(f"{site.url}/notebooks/{path['name']}")
        page.wait_for_function("() => window.Jupyter?.notebook?.kernel?.is_connected()")
        page.evaluate(
            "Jupyter.notebook.kernel.execute('6 * 7', {}, {store_history: true, silent: false})"
        )
        eventually(page, lambda: site.executed() == ("6 * 7",))
        assert list(site.saved()) == [path["name"]]


@pytest.mark.parametrize("version", ["0.12", "0.14"])
def test_isso_shows_a_vote_on_a_comment(page, tmp_path, version):
    with isso(tmp_path, version) as site:
        site.add_comment("Try copper tape", "Grace")
        page.goto(site.start_url)
        page.click("[class$=upvote]")
        eventually(page, lambda: [(c.author, c.likes) for c in site.comments()] == [("Grace", 1)])


@pytest.mark.parametrize("player", ["videojs@5", "videojs@7", "videojs@8", "plyr@2", "plyr@3"])
def test_a_player_reports_that_it_played(page, tmp_path, player):
    app, version = find_app(*player.split("@"))
    with app.start(tmp_path, version, None) as site:
        page.goto(site.start_url)
        page.locator(".vjs-big-play-button, [data-plyr=play]").first.click()
        eventually(page, lambda: played_s(site.heartbeats()) > 0.2)


@pytest.mark.parametrize("version", widgets.COOKIECONSENT)
def test_the_consent_banner_reports_the_choice(page, tmp_path, version):
    with widgets.cookieconsent(tmp_path, version) as site:
        page.goto(site.start_url)
        page.get_by_role("button", name="Reject all").first.click()
        eventually(page, lambda: site.consents() == (frozenset({"necessary"}),))


def test_miniwob_gives_each_goal_and_scores_an_episode(page, tmp_path):
    with miniwob(tmp_path) as site:
        goals = site.goals([(task, 1) for task in TASKS], find_browser())
        page.goto(site.task_url("enter-text", 1))
        page.fill("input", goals["enter-text", 1].split('"')[1])
        page.click("button")
        assert [(episode.goal, episode.reward) for episode in site.ended()] == [
            (goals["enter-text", 1], 1)
        ]
    assert len(goals) == len(TASKS)


def test_an_unknown_version_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"2\.16\.3, 4\.2\.4, 8\.0\.1"):
        find_app("wagtail", "4.1")


def test_mediamtx_serves_a_live_channel_over_hls_and_webrtc(page, tmp_path):
    # Chromium shows loopback to WebRTC only on a page that may use the camera.
    page.context.grant_permissions(["camera", "microphone"])
    with mediamtx(tmp_path) as server:
        for url in (server.start_url, f"{server.webrtc_url}/live/"):
            page.goto(url)
            page.wait_for_function(
                "() => [...document.querySelectorAll('video')]"
                ".some(video => video.videoWidth && !video.paused && video.currentTime > 1)"
            )
        assert server.hls_bytes_sent() > 0
        assert [(peer.channel, peer.role) for peer in server.peers()] == [("live", "read")]
