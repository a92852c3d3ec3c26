"""Finding the very thing that a sentence means, and stopping where it is not there."""

import json
from pathlib import Path

import pytest

from tests.sites import SIGN_IN_STEPS, note

slow = pytest.mark.slow
NOT_FOUND = "nothing on the page is known to be"
TELL = "<script>const tell = (what) => fetch('/' + what, {method: 'POST'})</script>"


def shelf(row, *names):
    rows = (row.format(name=name, buy=note("Reserve", f"/{n}")) for n, name in enumerate(names))
    return f"<h1>Lamps</h1><ul>{''.join(rows)}</ul>"


CARD = "<li><h3><a href=/lamp>{name}</a></h3><span>$12</span>{buy}</li>"
LINE = "<li>{name} {buy}</li>"


@pytest.mark.parametrize(
    ("row", "names"),
    [
        (CARD, ("Desk Lamp Mini", "Torch")),
        pytest.param(CARD, ("Tall Desk Lamp",), marks=slow),
        pytest.param(LINE, ("Desk Lamp (Mini) $9", "Torch $3"), marks=slow),
        pytest.param(LINE, ("Desk Lamp 2", "Torch"), marks=slow),
    ],
)
def test_an_item_that_is_gone_is_not_one_with_a_longer_name(project, row, names):
    project.site.pages["/"] = shelf(row, *names)
    project.steps('Click "Reserve" next to {{item}}', item="Desk Lamp")
    assert NOT_FOUND in project.synthesize().reason
    assert project.site.posts() == []


@slow
@pytest.mark.parametrize("detail", ["$12.50", "3 March 2027", "(4)", "4 left", "<b>4</b>"])
def test_an_item_is_found_with_its_price_date_or_count(project, detail):
    project.site.pages["/"] = shelf(LINE, f"Desk Lamp Mini {detail}", f"Desk Lamp {detail}")
    project.steps('Click "Reserve" next to "Desk Lamp"').made()
    assert project.site.posts() == ["/1"] * 2


def preferences(switch="switch", style=".switch.is-on {background: green}", flips="is-on"):
    return f"""{TELL}<style>div[id] {{cursor: pointer; min-height: 20px}} {style}</style>
        <p></p><div><span>Alerts</span><div id=alerts class="{switch}"></div></div>
        <div><label>Region</label><div id=region>Pick one</div><div id=regions hidden
        ><p>North</p><p>South</p></div></div><script>
        alerts.onclick = () => tell("alerts-" + alerts.classList.toggle("{flips}"));
        region.onclick = () => regions.hidden = !regions.hidden;
        for (const p of regions.children) p.onclick = () => tell(region.innerText = p.innerText);
        </script>"""


def test_a_box_after_a_label_is_the_list_of_that_name(project):
    project.site.pages["/"] = preferences("toggle")
    project.steps("Select {{region}} from the Region list", region="South").made()
    project.site.pages["/"] = preferences("toggle").replace("Pick one", "South")
    assert project.replay({"region": "North"}).ok
    assert project.site.posts() == ["/South", "/South", "/North"]


@slow
@pytest.mark.parametrize("switch", ["toggle", "settings-toggle", "option switch"])
def test_looking_for_a_target_flips_no_switch(project, switch):
    project.site.pages["/"] = preferences(switch, style="")
    assert NOT_FOUND in project.steps("Click Export").synthesize().reason
    assert project.site.posts() == []


def test_a_drawn_switch_is_pressed_only_when_it_is_off(project):
    project.site.pages["/"] = preferences()
    project.steps("Turn on Alerts").made()
    project.site.pages["/"] = preferences("switch is-on")
    assert project.replay().ok
    assert project.site.posts() == ["/alerts-true"] * 2


@slow
def test_a_drawn_switch_whose_state_cannot_be_told_is_left_alone(project):
    project.site.pages["/"] = preferences("switch lit", style="", flips="lit")
    assert NOT_FOUND in project.steps("Turn off Alerts").synthesize().reason
    assert project.site.posts() == []


@slow
def test_an_icon_does_not_take_the_name_of_the_text_before_it(project):
    project.site.pages["/"] = "<label>Notes</label>" + note("🗑", "/deleted", "span")
    assert "had no effect" in project.steps("Click Notes").synthesize().reason
    assert project.site.posts() == []


@pytest.fixture
def player(clip):
    """Its only slider is its volume."""
    return f"""{TELL}<video id=film width=400 src={clip}
        onseeked="tell(Math.round(film.currentTime))"></video>
        <input type=range aria-label=Volume oninput="tell('volume')">"""


def test_a_seek_takes_a_plain_bar_by_the_player(project, player):
    bar = """<div class=scrub-track style="width: 400px; height: 8px"
        onclick="film.currentTime = event.offsetX / 20"></div>"""
    project.site.pages["/"] = player + bar
    project.steps("Seek to 0:15").made()
    assert project.site.posts() == ["/15"] * 2


@slow
def test_a_seek_never_takes_the_volume_slider(project, player):
    project.site.pages["/"] = player
    assert NOT_FOUND in project.steps("Seek to 0:15").synthesize().reason
    assert project.site.posts() == []


def call(when_on, when_off, on="true", flip="!on"):
    """The button is drawn anew at each press."""
    return f"""{TELL}<h1>Call</h1><div id=bar></div><script>let on = {on};
        const draw = () => bar.innerHTML =
          `<button onclick="press()">${{on ? "{when_on}" : "{when_off}"}}</button>`;
        const press = () => {{ on = {flip}; tell(on ? "on" : "off"); draw(); }};
        draw()</script>"""


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        ("Mute the microphone", ("Turn off microphone (m)", "Turn on microphone (m)")),
        pytest.param("Turn off the microphone", ("Mute", "Unmute"), marks=slow),
        pytest.param("Turn off the camera", ("Stop video", "Start video"), marks=slow),
    ],
)
def test_a_buttons_label_tells_whether_its_device_is_on(project, sentence, labels):
    project.site.pages["/"] = call(*labels)
    project.steps(sentence).made()
    project.site.pages["/"] = call(*labels, on="false")
    assert project.replay().ok
    assert project.site.posts() == ["/off"] * 2
    project.site.pages["/"] = call(*labels, flip="on")
    assert not project.replay().ok


@slow
def test_a_players_mute_button_is_not_the_microphone(project, player):
    project.site.pages["/"] = player + note("Mute", "/muted")
    assert NOT_FOUND in project.steps("Turn off the microphone").synthesize().reason
    assert project.site.posts() == []


@slow
def test_the_heading_over_a_list_is_not_one_of_its_first_items(project):
    cards = (f"<div class=card><h3><a href=/p{n}>Lamp {n}</a></h3></div>" for n in range(3))
    project.site.pages = {f"/p{n}": "<h1>A lamp</h1>" for n in range(3)}
    project.site.pages["/"] = f"<h1>Products</h1>{''.join(cards)}"
    project.steps("Open each of the first 2 products and go back").made()
    assert [project.site.visits(f"/p{n}") for n in range(3)] == [2, 2, 0]


@slow
def test_articles_are_posts(project):
    posts = (f"<article><h2><a href=/{n}>News {n}</a></h2><p>Text</article>" for n in range(3))
    project.site.pages["/"] = "".join(posts)
    project.steps("Extract the title and link of the first 2 posts").made()
    rows = json.loads(Path(project.replay().runs[0].uri, "extracted.jsonl").read_text())["rows"]
    assert rows == [{"title": f"News {n}", "link": f"{project.site.url}/{n}"} for n in range(2)]


@slow
def test_a_choice_is_named_with_its_group(project):
    radio = "<label><input type=radio name={0} onchange=\"tell('{0}')\">Express</label>"
    names = ("Printing", "Delivery")
    groups = (f"<fieldset><legend>{g}</legend>{radio.format(g)}</fieldset>" for g in names)
    project.site.pages["/"] = TELL + "".join(groups)
    project.steps("Choose the Express delivery").made()
    assert project.site.posts() == ["/Delivery"] * 2


@slow
def test_keeping_only_the_necessary_cookies_rejects_them(project):
    buttons = note("Accept all", "/all") + note("Essential cookies only", "/essential")
    project.site.pages["/"] = (
        f"<div role=dialog onclick=this.remove()>We use cookies {buttons}</div>"
    )
    project.steps("Reject the cookies if asked").made()
    assert project.site.posts() == ["/essential"] * 2


@slow
def test_a_labelled_box_that_scrolls_is_a_panel(project):
    project.site.pages["/"] = f"""{TELL}<div aria-label=History style="height: 99px; overflow: auto"
        onscroll="tell('scrolled'); this.onscroll = null">{"<p>Line</p>" * 40}</div>"""
    project.steps("Scroll the history panel down").made()
    assert project.site.posts() == ["/scrolled"] * 2


@slow
def test_a_sign_in_of_two_steps_needs_no_form(project):
    project.site.pages["/"] = f"""{TELL}<h1>Sign in</h1><p id=a><input placeholder=Email>
        <button onclick="a.remove(); b.hidden = false">Next</button><p id=b hidden>
        <input type=password placeholder=Password>
        <button onclick="b.remove(); tell('in')">Next</button>"""
    project.steps(SIGN_IN_STEPS).made()
    assert project.site.posts() == ["/in"] * 2


@slow
def test_a_row_is_named_by_its_first_cell(project):
    rows = f"<tr><td>Ann<td>Root<td>{note('Block', '/ann')}<tr><td>Root<td>None<td>"
    project.site.pages["/"] = f"<table>{rows}</table>"
    assert NOT_FOUND in project.steps('Click Block next to "Root"').synthesize().reason
    assert project.site.posts() == []
