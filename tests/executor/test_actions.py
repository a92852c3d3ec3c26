import json
from pathlib import Path

import pytest

from tests.sites import PASSWORD, SIGN_IN_STEPS, check_password, note


def twice(project):
    """What the server got in the run that made the states, which the proving replay must match."""
    project.made()
    posts = [request[1:] for request in project.site.requests if request[0] == "POST"]
    assert posts[: len(posts) // 2] == posts[len(posts) // 2 :]
    return posts[: len(posts) // 2]


def test_a_form_of_every_kind_of_control(project):
    (project.folder / "photo.txt").write_text("a picture of a cat")
    project.site.pages["/"] = """<form method=post action=/save enctype=multipart/form-data>
        <table><tr><td>First name</td><td><input name=first></td></tr>
        <tr><td>Last name</td><td><input name=last></td></tr></table>
        <textarea name=about placeholder="About you"></textarea>
        <label><input type=checkbox name=news checked style="display:none"><i></i>Newsletter</label>
        <input type=checkbox name=terms> I agree to the terms<br>
        <fieldset><legend>Size</legend><label><input type=radio name=size value=s>Small</label>
        <label><input type=radio name=size value=l>Large</label></fieldset>
        <label>Level <input type=range name=level min=0 max=200></label>
        <label>Photo <input type=file name=photo hidden></label>
        <button>Save changes</button></form>"""
    project.steps(
        'Fill in the first name with Ada and the last name with "O\'Neil"',
        'Type "Zoë, 数学 <b>" into the About box',
        "Untick Newsletter, tick the terms checkbox and choose Large",
        "Set the level to 37, upload photo.txt and save",
    ).made()
    parts = project.site.posts("/save")[-1]["body"].split("\r\n")
    assert [parts[n + 1] for n, part in enumerate(parts[:-1]) if part == ""] == [
        *("Ada", "O'Neil", "Zoë, 数学 <b>", "on", "l", "37", "a picture of a cat")
    ]


@pytest.mark.slow
def test_icons_divs_menus_and_custom_dropdowns(project):
    project.site.pages[
        "/"
    ] = f"""<style>.m ul {{display: none}} .m:hover ul {{display: block}}</style>
        {note('<i class="fa fa-search"></i>', "/search")} {note("Star", "/star", "div")}
        <div class=m>Products<ul><li>{note("Pricing", "/pricing")}</ul></div><br><br><br>
        <button aria-expanded=false onclick="more.hidden ^= 1">More</button>
        <div id=more hidden>{note("Archive", "/archive")}</div>
        <span id=l>Colour</span>
        <div role=combobox aria-labelledby=l onclick="o.hidden ^= 1">Red</div>
        <p>Far below</p><div role=listbox id=o hidden>{note("Red", "/red", "div", "role=option")}
        {note("Blue", "/blue", "div", "role=option")}</div>"""
    project.steps(
        "Click the search icon, then Star the page",
        "Click Pricing",
        "Click Archive",
        "Select Blue from the colour dropdown",
    )
    assert [path for path, _ in twice(project)] == [
        "/search",
        "/star",
        "/pricing",
        "/archive",
        "/blue",
    ]


def test_a_row_is_told_by_its_text_and_never_by_its_neighbours(project):
    def rows(*names):
        cells = (f"<tr><td>{n}<td>{note('Delete', f'/{n}') if n != 'Kept' else ''}" for n in names)
        return f"<table>{''.join(cells)}</table>"

    project.site.pages["/"] = rows("Alpha", "Beta", "Kept")
    project.steps("Click the Delete button next to {{name}}", name="Beta").made()
    project.site.pages["/"] = rows("Beta", "Kept", "Alpha")
    assert project.replay({"name": "Alpha"}).ok
    assert not project.replay({"name": "Kept"}).ok
    assert "could be any of 2" in project.steps("Click Delete").synthesize().reason
    assert project.site.posts() == ["/Beta", "/Beta", "/Alpha"]


@pytest.mark.slow
def test_the_nth_and_a_seeded_random_item_follow_changing_content(project):
    def stories(*names):
        items = "".join(
            f"<article><h2><a href=/story/{n}>All about {n}</a></h2></article>" for n in names
        )
        return f"<nav><a href=/a>World</a><a href=/b>Sport</a></nav><main>{items}</main>"

    site = project.site
    site.pages = {f"/story/{n}": "Story" for n in "abcdwxyz"} | {"/": stories(*"abcd")}
    project.steps("Open the second story, go back and open a random story").made()
    site.pages["/"] = stories(*"wxyz")
    picks = []
    for seed in (1, 1, 2):
        site.requests.clear()
        assert project.replay(seed=seed).ok
        picks.append([path for _, path, _ in site.requests if "story" in path])
    assert [pick[0] for pick in picks] == ["/story/x"] * 3
    assert picks[0] == picks[1] != picks[2]


@pytest.mark.slow
def test_loops_dialogs_new_tabs_and_downloads(project):
    project.site.pages = {
        "/": """<button onclick="n.textContent += '!'; fetch('/more',{method:'POST'})">More</button>
            <p id=n>Level</p><button onclick="confirm('Sure?') && fetch('/wipe',{method:'POST'})">
            Clear</button><a href=/help target=_blank>Help</a><a href=/file download>Report</a>""",
        "/help": note("Useful", "/useful"),
        "/file": "data",
    }
    project.steps(
        "Click More twice",
        "Click Clear and accept the dialog",
        "Click Help, click Useful and close the tab",
        "Download the report",
    )
    assert [path for path, _ in twice(project)] == ["/more", "/more", "/wipe", "/useful"]
    assert project.site.visits("/file") == 2
    assert "Accept the dialog" in project.steps("Click Clear").synthesize().reason


@pytest.mark.slow
def test_a_table_is_extracted_over_its_pages_into_the_trace(project):
    def page(form):
        n = int(form.get("p", 1))
        onward = f"<a href=?p={n + 1}>Next</a>" if n < 3 else ""
        return f"<table><tr><th>Name<th>Price<tr><td>Item {n}<td>{n}.50</table>{onward}"

    project.site.pages["/"] = page
    project.steps("Extract the table from all pages").made()
    lines = Path(project.replay().runs[0].uri, "extracted.jsonl").read_text().splitlines()
    rows = [row for line in lines for row in json.loads(line)["rows"]]
    assert rows == [{"Name": f"Item {n}", "Price": f"{n}.50"} for n in (1, 2, 3)]


@pytest.mark.slow
def test_browsing_a_feed_loads_more_of_it(project):
    project.site.pages["/"] = """<div id=f style="height:1500px"></div><script>onscroll = () => {
        if (scrollY + 1000 > f.offsetHeight) { f.style.height = f.offsetHeight + 700 + "px";
        fetch("/more", {method: "POST"}) } }</script>"""
    project.steps("Browse the feed for 2 seconds").made()
    assert len(project.site.posts()) >= 4


def test_signing_in_finds_its_way_over_three_pages_and_a_pin_of_boxes(project):
    boxes = "<input maxlength=1 size=1 name=d{0} oninput='this.nextSibling?.focus(){1}'>"
    project.site.pages = {
        "/": "<a href=/who>Log in</a>",
        "/who": "<form method=post action=/what><input name=u placeholder='Email or phone'>"
        "<button>Next</button></form>",
        "/what": "<form method=post action=/session><input type=password name=password>"
        "<button>Continue</button></form>",
        "/session": lambda form: check_password(form, "/pin"),
        "/pin": "<h1>Enter your PIN</h1><form method=post action=/unlock>"
        + "".join(boxes.format(n, ";form.submit()" * (n == 3)) for n in range(4)),
    }
    project.env["NETGENT_SECRET_PIN"] = "0481"
    project.steps(
        SIGN_IN_STEPS, "Enter {{pin}} if asked", expect='the page says "Thanks"', patience=3
    )
    assert [list(form.values()) for _, form in twice(project)] == [
        *(["ada@example.org"], [PASSWORD], list("0481"))
    ]


@pytest.mark.slow
def test_text_lists_and_headings_are_extracted(project):
    cards = "".join(
        f"<li class=card><h3><a href=/p/{n}>Teapot {n}</a></h3><span class=price>{n}.99</span></li>"
        for n in (4, 5, 6)
    )
    nav = "<nav><ul><li><a href=/a>Home</a><li><a href=/b>Help</a></ul></nav>"
    project.site.pages["/"] = (
        f"{nav}<main><h1>Kitchen</h1><p id=total>3 found</p><ul class=products>{cards}</ul>"
    )
    project.steps(
        "Extract every price and the product titles",
        "Extract the total",
        "Extract the list of products",
    ).made()
    lines = Path(project.replay().runs[0].uri, "extracted.jsonl").read_text().splitlines()
    assert [[row["text"] for row in json.loads(line)["rows"]] for line in lines] == [
        ["4.99", "5.99", "6.99"],
        ["Teapot 4", "Teapot 5", "Teapot 6"],
        ["3 found"],
        ["Teapot 4 4.99", "Teapot 5 5.99", "Teapot 6 6.99"],
    ]


@pytest.mark.slow
def test_branches_prompts_and_a_loop_until_in_a_single_page_app(project):
    project.site.pages["/"] = f"""<p id=n>Step 0</p>{note("Start over", "/restart")}
        <button onclick="n.textContent = `Step ${{++step}}`;
            fetch('/step', {{method: 'POST'}})">Onward</button>
        <button onclick="fetch('/name/' + prompt('Name?'), {{method: 'POST'}})">Rename</button>
        <script>let step = 0</script>"""
    project.steps(
        'If "Resume" is shown, click it, otherwise click Start over',
        'Click Onward until the page says "Step 3"',
        'Click Rename and answer the prompt with "Ada"',
    )
    assert [path for path, _ in twice(project)] == ["/restart", *["/step"] * 3, "/name/Ada"]


@pytest.mark.slow
def test_an_optional_step_that_comes_late_is_still_taken(project):
    decline = note("No thanks", "/no", attributes="onpointerup='setTimeout(()=>d.close())'")
    popup = f"<dialog id=d><p>Join our newsletter</p>{decline}</dialog>"
    project.site.pages["/"] = f"""<button onclick="d.showModal(); this.remove()">Browse</button>
        {note("Buy", "/buy")}{popup}"""
    project.steps("If a popup appears, close it", "Click Browse", "Click Buy")
    assert [path for path, _ in twice(project)] == ["/no", "/buy"]


@pytest.mark.slow
def test_a_panel_is_scrolled_and_not_the_page(project):
    def panel(name):
        return f"""<div><h2>{name}</h2><div style="height:90px;overflow:auto"
            onscroll="fetch('/{name}',{{method:'POST'}})"><p style=height:900px>Text</div></div>"""

    project.site.pages["/"] = panel("People") + panel("Chat") + "<p style=height:3000px>More"
    project.steps("Scroll the chat panel to the bottom").made()
    assert set(project.site.posts()) == {"/Chat"}
