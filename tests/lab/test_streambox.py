import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from netgent.errors import InputError
from netgent.lab.playback import Heartbeat
from netgent.lab.sites import running_sites
from netgent.lab.streambox.pages import PASSWORD, PIN
from netgent.lab.streambox.site import streambox
from netgent.lab.streambox.state import Behaviour, SiteState
from netgent.lab.streambox.visits import Visit


def sign_in(page, password=PASSWORD, button="Sign in"):
    page.get_by_label("Email").fill("ada@example.org")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name=button).click()


def test_the_server_records_a_visit_from_sign_in_to_the_five_minute_mark(page, tmp_path):
    with streambox(tmp_path, pin="always", banner="always") as site:
        page.goto(site.local_url)
        page.get_by_role("button", name="Accept all").click()
        sign_in(page, "wrong")
        expect(page.get_by_role("alert")).to_be_visible()
        sign_in(page)
        page.get_by_role("button", name="Ada").click()
        page.get_by_label("PIN").fill(PIN)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Sports", exact=True).click()
        page.get_by_role("listitem").nth(1).click()
        seek = page.get_by_role("slider", name="Seek")
        expect(seek).to_have_attribute("aria-valuemax", "400", timeout=30_000)
        page.get_by_role("button", name="Play").click()
        seek.click(position={"x": seek.bounding_box()["width"] * 0.75, "y": 5})
        page.wait_for_function("document.querySelector('video').currentTime > 303.5")
        (visit,) = site.visits()

    assert visit.sign_ins == (False, True)
    assert (visit.profile, visit.pin_attempts, visit.consent) == ("Ada", (True,), "accepted")
    assert [(opening.section, opening.rank) for opening in visit.openings] == [("sports", 2)]
    assert 300 in {segment.start_s for segment in visit.segments}
    assert 1 < visit.played_s(from_s=295) < 30


def test_the_redesign_changes_the_sign_in_page_alone(page, tmp_path):
    def markup(path):
        return page.request.get(site.local_url + path).text()

    with streambox(tmp_path, pin="never", banner="never", tls=False) as site:
        before = markup("/login"), markup("/guide")
        site.switch(look="redesigned")
        assert markup("/login") != before[0]
        assert markup("/guide") == before[1]

        page.goto(site.local_url)
        sign_in(page, button="Log in")
        page.get_by_role("button", name="Kids").click()
        expect(page).to_have_title("Home | Streambox")


def test_a_random_pin_is_asked_of_one_sign_in_in_every_two():
    state = SiteState(Behaviour(pin="random"), seed=1)
    pairs = {(state.draw_pin(), state.draw_pin()) for _ in range(20)}
    assert pairs == {(True, False), (False, True)}


def test_a_seek_does_not_count_as_playing():
    beats = [(0, 0), (1, 1), (1.2, 300), (2.2, 301), (3.2, 302)]
    visit = Visit(0, heartbeats=tuple(Heartbeat(at, position, True) for at, position in beats))
    assert (visit.played_s(), visit.played_s(from_s=300)) == (3, 2)


def test_a_site_is_announced_only_while_it_runs(tmp_path):
    with streambox(tmp_path) as site:
        assert running_sites(tmp_path) == (site.address,)
        with pytest.raises(InputError, match="already running"), streambox(tmp_path):
            pass

    assert running_sites(tmp_path) == ()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", site.address.local_port))


def test_a_killed_site_drops_off_the_list(tmp_path):
    dies = (
        "import os, pathlib, sys; from netgent.lab.sites import *\n"
        "with announced(LabSite('a.test', 80, 1), pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dies, tmp_path], check=True)

    assert list((tmp_path / "lab").iterdir())
    assert running_sites(tmp_path) == ()
