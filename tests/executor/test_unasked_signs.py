"""Runs that must not complete, though no `expect:` guards them."""

import pytest

from tests.sites import PASSWORD, SIGN_IN_STEPS, note, sign_in_page

slow = pytest.mark.slow
TWO_STEPS = f"""<main></main><script>
const main = document.querySelector("main");
function first() {{
  main.innerHTML = "<h1>Sign in</h1><form><label>Email <input></label><button>Next</button></form>";
  main.lastChild.onsubmit = () => (second(), false);
}}
function second() {{
  main.innerHTML = "<form><label>Password <input type=password></label><button>Sign in</button>";
  main.lastChild.onsubmit = ({{ target }}) => (check(target[0].value), false);
}}
async function check(password) {{
  await fetch("/session", {{ method: "POST" }});
  password === "{PASSWORD}" ? main.innerHTML = "<h1>Home</h1>" : first();
}}
first();</script>"""
PIN_PAD = """<h1>Enter your PIN</h1><label>PIN <input type=password oninput="check(this)"></label>
<script>async function check(box) {
  if (box.value.length < 4) return;
  await fetch("/pin", { method: "POST" });
  box.value === "2468" ? document.body.innerHTML = "<h1>Home</h1>" : box.value = "";
}</script>"""


def later(code, ms=600):
    return f"<script>setTimeout(() => {{ {code} }}, {ms})</script>"


@pytest.mark.parametrize(
    ("page", "step", "secret", "path"),
    [
        (TWO_STEPS, SIGN_IN_STEPS, "PASSWORD", "/session"),
        pytest.param(PIN_PAD, "Type {{pin}} into the PIN field", "PIN", "/pin", marks=slow),
    ],
    ids=["back to the first step", "emptied"],
)
def test_a_secret_that_is_refused_without_a_word_is_sent_once(project, page, step, secret, path):
    project.site.pages["/"] = page
    project.env["NETGENT_SECRET_PIN"] = "2468"
    project.steps(step).made()
    project.site.requests.clear()
    project.env[f"NETGENT_SECRET_{secret}"] = "1357"
    assert [project.replay().outcome for _ in range(2)] == ["failed", "failed"]
    assert project.site.posts() == [path]


def test_a_branch_is_not_chosen_while_the_page_says_that_it_is_loading(project):
    buttons = note("Play", "/play") + note("Resume", "/resume")
    project.site.pages["/"] = f"<p id=a>Loading…</p><p id=b hidden>{buttons}</p>" + later(
        "a.remove(); b.hidden = false"
    )
    project.steps('If "Resume" is shown, click it, otherwise click Play', patience=4).made()
    assert set(project.site.posts()) == {"/resume"}


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("<div style='position: fixed'>Sorry, that is sold out</div>", "failed"),
        pytest.param("<ul><li>Ada: my build failed</li></ul>", "completed", marks=slow),
    ],
)
def test_a_notice_against_a_click_fails_the_run_and_content_does_not(project, answer, outcome):
    page = f'<button onclick="this.nextSibling.hidden = false">Go</button><div hidden>{answer}'
    project.site.pages["/"] = page
    assert project.steps("Click Go").synthesize().outcome == outcome


def test_a_wait_fails_once_the_user_is_thrown_out(project):
    project.site.pages["/"] = "<h1 id=a>Standup</h1>" + later(
        "a.textContent = 'You have been removed from the call'"
    )
    report = project.steps("Stay in the call for 3 seconds").synthesize()
    assert (report.outcome, "removed" in report.reason) == ("failed", True)


@slow
@pytest.mark.parametrize(
    ("script", "outcome"), [("setInterval", "drifted"), ("setTimeout", "completed")]
)
def test_a_growing_chat_is_no_answer_to_a_click_and_one_late_line_is(project, script, outcome):
    # The click starts the timer only so that no line comes in the same instant as it.
    say = f"{script}(() => chat.append(document.createElement('hr')), 300)"
    page = f'<button onclick="this.onclick = null; {say}">Subscribe</button><div id=chat></div>'
    project.site.pages["/"] = page
    assert project.steps("Click Subscribe", patience=4).synthesize().outcome == outcome


@slow
def test_a_post_that_is_liked_already_is_not_unliked(project):
    def feed(liked):
        like = note("Like", "/toggled", attributes=f"aria-pressed={liked}")
        return "".join(f"<article><h2>Story {n}</h2>{like}</article>" for n in range(3))

    project.site.pages["/"] = feed("false")
    project.steps("Like the first post").made()
    project.site.pages["/"] = feed("true")
    assert project.replay().ok
    assert len(project.site.posts()) == 2


@slow
def test_a_feed_that_ends_because_its_server_fails_is_unreachable(project):
    feed = "<p style='height: 2000px'>Posts</p><script>onscroll = () => fetch('/more')</script>"
    project.site.pages = {"/": feed, "/more": (500, "")}
    assert project.steps("Scroll until no new posts load").synthesize().outcome == "unreachable"


def test_a_step_that_only_fails_needs_no_synthesis(project):
    project.site.pages["/"] = note("Play", "/play")
    project.steps('If the page says "Not here", stop and report that it is blocked', "Click Play")
    project.made()
    project.site.pages["/"] = "<p>Not here</p>"
    assert project.replay().outcome == "failed"


@pytest.mark.parametrize(
    ("script", "outcome"),
    [("", "drifted"), pytest.param("box.value = ''", "completed", marks=slow)],
)
def test_leaving_a_field_is_no_answer_to_a_click_and_emptying_it_is(project, script, outcome):
    page = f'<input id=box placeholder=Note><button onclick="{script}">Keep</button>'
    project.site.pages["/"] = page
    assert project.steps('Type "x" into Note', "Click Keep").synthesize().outcome == outcome


@pytest.mark.parametrize(
    "answer",
    [
        "<p>We don't recognise those details.</p>",
        pytest.param("<p>Hold on</p>" + later("location = '/'"), marks=slow),
    ],
    ids=["with no form", "late"],
)
def test_a_password_that_is_refused_away_from_its_form_is_sent_once(project, answer):
    project.site.pages = {"/": sign_in_page(), "/session": answer}
    project.steps(SIGN_IN_STEPS, "Click Reports")
    assert [project.synthesize().outcome for _ in range(2)] == ["failed", "failed"]
    assert project.site.posts() == ["/session"]


def test_a_form_is_not_sent_with_a_value_that_the_page_changed(project):
    project.site.pages["/"] = """<form method=post action=/book>
        <input placeholder=Guests onchange="value = Math.min(value, 8)">
        <label><input type=checkbox>Breakfast</label><button>Book</button></form>"""
    report = project.steps('Type "12" into Guests', "Tick Breakfast", "Click Book").synthesize()
    assert (report.outcome, project.site.posts()) == ("failed", [])


@slow
def test_a_page_that_broke_down_is_not_the_last_of_its_list(project):
    project.site.pages = {"/": "<a href=/2>Next</a>", "/2": "<p>Could not load the orders.</p>"}
    assert (
        project.steps("Click Next until there are no more pages").synthesize().outcome == "failed"
    )


@slow
def test_a_page_that_denies_a_word_does_not_say_it(project):
    project.site.pages["/"] = "<p>Your order has not been placed.</p>"
    assert project.steps('Check that the page says "placed"').synthesize().outcome == "failed"
