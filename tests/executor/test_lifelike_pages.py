"""Ways in which real apps are built, each on a small page."""

import json
from pathlib import Path

import pytest

from tests.sites import note

pytestmark = pytest.mark.slow
TONE = """const sound = new AudioContext(), out = sound.createMediaStreamDestination();
    const tone = sound.createOscillator(); tone.connect(out); tone.start();"""


def extracted(report):
    lines = Path(report.runs[0].uri, "extracted.jsonl").read_text().splitlines()
    return [row for line in lines for row in json.loads(line)["rows"]]


def test_a_menu_with_one_listener_is_pressed_on_the_option(project):
    project.site.pages["/"] = """<div class=quality style="cursor: pointer; width: 60px"
        onclick="fetch('/' + event.target.textContent, {method: 'POST'})"
        ><div>480p</div><div>360p</div><div>240p</div></div>"""
    project.steps("Choose 240p").made()
    assert project.site.posts() == ["/240p"] * 2


def test_every_link_is_not_only_those_of_the_first_list(project):
    project.site.pages["/"] = """<p>See <a href=/a>this</a> and <a href=/b>that</a>.</p>
        <ul><li><a href=/c>One</a><li><a href=/d>Two</a></ul>"""
    project.steps("Extract all the links").made()
    assert [row["text"] for row in extracted(project.replay())] == ["this", "that", "One", "Two"]


def test_turning_off_the_video_presses_its_switch_and_not_the_picture(project):
    project.site.pages["/"] = note("", "/picture", "video") + note("Disable video", "/off")
    project.steps("Turn off the video").made()
    assert project.site.posts() == ["/off"] * 2


def test_typing_replaces_what_an_editor_with_a_hidden_field_holds(project):
    project.site.pages["/"] = """<div style="width: 400px; height: 40px">
        <div style="height: 0; overflow: hidden; position: relative">
        <textarea id=keys aria-label=SQL style="position: absolute"></textarea></div>
        <pre id=code>select 1</pre></div>
        <button onclick="fetch('/run', {method: 'POST', body: 'sql=' + code.textContent})"
        >Run</button>
        <script>let all = false;
        keys.onkeydown = ({key, ctrlKey}) => {
          if (all && key === "Backspace") code.textContent = "";
          all = ctrlKey && key === "a";
        };
        keys.oninput = () => { code.textContent += keys.value; keys.value = ""; };</script>"""
    project.steps('Type "select 2" into the SQL editor and click Run').made()
    assert project.site.posts("/run") == [{"sql": "select 2"}] * 2


def test_the_box_that_a_click_opened_is_the_one_typed_into(project):
    project.site.pages["/"] = """<textarea placeholder="Your comment (three words at least)">
        </textarea><div class=comment><button onclick="box.hidden = false">Edit</button>
        <textarea id=box hidden>Old</textarea>
        <button onclick="fetch('/save', {method: 'POST', body: 'text=' + box.value})">Save"""
    project.steps("Click Edit", 'Type "New" into the comment box and click Save').made()
    assert project.site.posts("/save") == [{"text": "New"}] * 2


def test_a_link_is_found_by_its_name_and_what_its_markup_says_it_is(project):
    project.site.pages = {
        "/": "<p><a href=/tag>Harbour</a></p><p class=albums><a href=/album>Harbour</a></p>",
        "/album": "Photos",
    }
    project.steps("Open the Harbour album").made()
    assert (project.site.visits("/album"), project.site.visits("/tag")) == (2, 0)


def test_a_side_panel_counts_as_a_list(project):
    users = note("@Grace", "/user")
    project.site.pages["/"] = f"{note('Grace', '/author')}<aside aria-label='User list'>{users}"
    project.steps("Click Grace in the user list").made()
    assert project.site.posts() == ["/user"] * 2


def test_a_hidden_audio_element_that_plays_a_call_is_listened_to(project):
    project.site.pages["/"] = f"""<div hidden><audio id=room autoplay></audio></div>
        <button onclick="{TONE} room.srcObject = out.stream">Join</button>"""
    project.steps("Click Join and listen for 1 second").made()
    assert project.replay().ok


def test_short_watches_on_several_pages_are_all_in_the_quality_log(project):
    project.site.pages["/"] = f"""<audio id=room controls autoplay></audio>
        <button onclick="{TONE} room.srcObject = out.stream">Tune in</button>"""
    project.steps(*['Click "Tune in", listen for 0.6 seconds and reload the page'] * 3).made()
    assert project.replay().ok


def test_the_reply_box_is_the_comment_box_that_has_just_opened(project):
    box = "<textarea {} placeholder='Type your comment, kindly'></textarea>"
    project.site.pages["/"] = f"""{box.format("")}
        <div><button onclick="own.hidden = false; own.focus()">Reply</button>
        {box.format("id=own hidden")}
        <button onclick="fetch('/reply', {{method: 'POST', body: 'text=' + own.value}})">Send"""
    project.steps("Click Reply", 'Type "Yes" into the reply box and click Send').made()
    assert project.site.posts("/reply") == [{"text": "Yes"}] * 2


def test_a_dialog_in_the_page_gets_its_answer_typed(project):
    project.site.pages["/"] = """<button onclick="ask.showModal()">Record</button>
        <dialog id=ask><form method=post action=/name>Call it what? <input name=title>
        <button>OK</button></form></dialog>"""
    project.steps("Click Record", 'Answer the prompt with "Take one"').made()
    assert project.site.posts("/name") == [{"title": "Take one"}] * 2


def test_an_optional_dialog_that_comes_late_over_the_player_is_answered(project):
    project.site.pages["/"] = f"""<audio id=room controls autoplay></audio>
        <button onclick="{TONE} room.srcObject = out.stream;
        setTimeout(() => news.showModal(), 1500)">Join</button>
        <dialog id=news><form method=dialog>You are live. {note("OK", "/ok")}</form></dialog>"""
    project.steps("Click Join", "If a dialog appears, accept it", "Listen for 3 seconds").made()
    assert project.site.posts() == ["/ok"] * 2


def test_the_first_photo_is_a_link_around_one_and_not_the_logo(project):
    def picture(name):
        return f"<a href=/{name}><img alt={name}.jpg width=80 height=60></a>"

    gallery = f"<header>{picture('logo')}</header><main>{picture('one')}{picture('two')}</main>"
    project.site.pages = {"/": gallery, "/one": "One"}
    project.steps("Click the first photo").made()
    assert project.site.visits("/one") == 2


def test_a_box_on_which_a_script_keeps_its_options_is_no_dropdown(project):
    project.site.pages["/"] = f"""<div id=widget>{note("Start", "/start")}</div>
        <script>widget.options = {{}}</script>"""
    project.steps("Click Start").made()
    assert project.site.posts() == ["/start"] * 2


def test_comments_that_lie_inside_each_other_are_counted(project):
    inner = f"<div class=comment><p>Me too</p>{note('Reply', '/second')}</div>"
    outer = f"<div class=comment><p>Hello</p>{note('Reply', '/first')}<div>{inner}</div></div>"
    project.site.pages["/"] = outer
    project.steps("Reply to the first comment", "Reply to the last comment").made()
    assert project.site.posts() == ["/first", "/second"] * 2


def test_what_the_last_click_sends_a_moment_later_still_arrives(project):
    project.site.pages["/"] = """<button onclick="this.textContent = 'Paused';
        setTimeout(() => navigator.sendBeacon('/told'), 80)">Hold</button>"""
    project.steps("Click Hold").made()
    assert project.site.posts() == ["/told"] * 2
