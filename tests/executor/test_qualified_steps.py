"""Steps that rule something out, add to what is there, or go on until something is used up."""

import pytest

from tests.sites import note


def cards(*badges):
    card = "<li><a href=/item/{0}><h3>Story number {0}</h3></a><span>{1}</span></li>"
    return f"<ul class=stories>{''.join(card.format(*each) for each in enumerate(badges, 1))}</ul>"


def opened(site):
    return {path for _, path, _ in site.requests if path.startswith("/item/")}


@pytest.mark.parametrize(
    "steps",
    [
        ["Click the first story that is not sponsored"],
        pytest.param(["Click the first story", "Do NOT click on ads"], marks=pytest.mark.slow),
    ],
)
def test_an_item_with_a_badge_that_is_ruled_out_is_passed_over(project, steps):
    site = project.site
    site.pages |= {"/": cards("Promoted", "Sponsored", "2 min", "3 min")}
    site.pages |= {f"/item/{n}": "<h1>A story</h1>" for n in range(1, 5)}
    project.steps(*steps).made()
    assert opened(site) == {"/item/3"}
    site.requests.clear()
    site.pages["/"] = cards("Ad", "1 min", "2 min", "3 min")
    assert project.replay().ok
    assert opened(site) == {"/item/2"}


@pytest.mark.slow
def test_a_draw_stays_among_the_first_few(project):
    project.site.pages |= {"/": cards(*["1 min"] * 30)}
    project.site.pages |= {f"/item/{n}": "<h1>A story</h1>" for n in range(1, 31)}
    project.steps("Open one of the first 2 stories at random").made()
    assert project.replay(runs=4).ok
    assert opened(project.site) <= {"/item/1", "/item/2"}


@pytest.mark.slow
def test_a_forbidden_control_never_stands_in(project):
    project.site.pages["/"] = note("Join with Example", "/other")
    assert project.steps("Click Join").synthesize().ok
    project.site.requests.clear()
    report = project.steps("Click Join", 'Never click "Join with Example"').synthesize()
    assert (report.outcome, project.site.posts()) == ("drifted", [])


def test_a_line_is_added_to_what_a_field_holds(project):
    project.site.pages["/"] = """<form method=post action=/save>
        <label>Body <textarea name=body>First line</textarea></label><button>Save</button></form>"""
    project.steps('Add the line "Second" at the end of the body field', "Click Save").made()
    assert project.site.posts("/save")[-1]["body"] == "First line\r\nSecond"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "pressed"),
    [
        (note("Save and close", "/both") + note("Save", "/save"), ["/both"]),
        (note("Save", "/save") + note("Close", "/close"), ["/save", "/close"]),
    ],
)
def test_the_page_settles_whether_two_words_are_one_name(project, page, pressed):
    project.site.pages["/"] = page
    project.steps("Click Save and close").made()
    assert project.site.posts() == pressed * 2


@pytest.mark.slow
def test_next_is_pressed_until_it_is_only_text(project):
    site = project.site
    site.pages |= {"/": "<a href=/2>Next</a>", "/2": "<a href=/3>Next</a>", "/3": "<p>Next</p>"}
    project.steps("Keep clicking Next until there are no more pages").made()
    assert site.visits("/3") == 2


@pytest.mark.slow
def test_a_feed_is_scrolled_until_it_stops_growing(project):
    project.site.pages["/"] = """<main id=feed style="height:2000px"></main><script>
        let left = 3;
        onscroll = async () => {
          if (innerHeight + scrollY < feed.offsetHeight || left-- <= 0) return;
          await fetch("/more", {method: "POST"});
          feed.style.height = `${feed.offsetHeight + 2000}px`;
        };</script>"""
    project.steps("Keep scrolling until no new posts load").made()
    assert project.site.posts() == ["/more"] * 6


@pytest.mark.slow
def test_waiting_for_a_download_fails_if_none_comes(project):
    later = "setTimeout(() => file.click(), 700); this.disabled = true"
    page = '<button onclick="{}">Export</button><a id=file hidden download href=/data></a>'
    project.site.pages |= {"/": page.format(later), "/data": "1,2,3"}
    project.steps("Click Export", "Wait for the download to finish").made()
    assert project.site.visits("/data") == 2
    project.site.pages["/"] = page.format("this.disabled = true")
    assert project.replay().outcome == "failed"


@pytest.mark.slow
def test_a_waiting_room_is_not_the_call(project):
    lobby = f"""<p id=status_>Please wait, the host will let you in.</p><button>Leave</button>
        {note("Wave", "/wave")}"""
    admit = """<script>setTimeout(async () => {
        await fetch("/admitted", {method: "POST"}); status_.remove() }, 1000)</script>"""
    project.site.pages["/"] = lobby + admit
    project.steps("Wait until the host lets you in", "Click Wave").made()
    assert project.site.posts() == ["/admitted", "/wave"] * 2


@pytest.mark.slow
@pytest.mark.parametrize(("focus", "outcome"), [("autofocus", "completed"), ("", "drifted")])
def test_a_parameter_with_no_field_named_goes_where_the_cursor_is(project, focus, outcome):
    project.site.pages["/"] = f"""<form method=post action=/save>
        <textarea name=thought aria-label="What is happening?" {focus}></textarea>
        <button>Save</button></form>"""
    report = project.steps("Type {{status}}", "Click Save", status="Hi").synthesize()
    assert report.outcome == outcome
    assert [post["thought"] for post in project.site.posts("/save")[:1]] == ["Hi"] * bool(focus)


@pytest.mark.slow
def test_a_run_may_leave_for_the_blank_page(project):
    project.site.pages["/"] = note("Save", "/save")
    project.steps("Click Save", "Go to about:blank", "Wait 1 second").made()
    assert project.replay().ok
    assert project.steps("Go to about:blank", "Click Save").synthesize().outcome == "drifted"
