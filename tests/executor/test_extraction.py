import json
from pathlib import Path

import pytest

QUOTE = """<div class=quote><span>Saying {0}</span> <small class=author>Author {0}</small>
<div class=tags><a class=tag href=/a>a{0}</a> <a class=tag href=/b>b{0}</a></div></div>"""


def quotes(numbers, onward=""):
    return "".join(map(QUOTE.format, numbers)) + onward


def test_the_named_parts_of_items_are_read_up_to_a_count_across_pages(project):
    project.site.pages["/"] = quotes((1, 2), "<a href=/2>Next</a>")
    project.site.pages["/2"] = quotes((3, 4), "<a href=/3>Next</a>")
    sentence = "Collect the author and tags of the first 3 quotes, following pagination"
    project.steps(sentence).made()
    lines = Path(project.replay().runs[0].uri, "extracted.jsonl").read_text().splitlines()
    assert [row for line in lines for row in json.loads(line)["rows"]] == [
        {"author": f"Author {n}", "tags": f"a{n}, b{n}"} for n in (1, 2, 3)
    ]
    assert project.site.visits("/3") == 0
    assert (
        "price" in project.steps("Extract the author and price of each quote").synthesize().reason
    )


def test_a_parameter_picks_the_item_and_a_seed_the_wait(project):
    project.site.pages["/"] = "".join(f"<li><a href=/{n}>A story about {n}</a>" for n in "abc")
    project.site.pages |= {f"/{n}": "<h1>Story</h1>" for n in "abc"}
    project.steps("Wait 0.1 to 0.9 seconds", "Open story number {{n}}", n="1").made()

    def waited_s(seed):
        trace = Path(project.replay({"n": "3"}, seed=seed).runs[0].uri)
        events = map(json.loads, (trace / "events.jsonl").read_text().splitlines())
        return next(e["end_s"] - e["start_s"] for e in events if e.get("action") == "wait")

    assert abs(waited_s(1) - waited_s(2)) > 0.1
    assert project.site.visits("/c") == 2


def extracted(project):
    lines = Path(project.replay().runs[0].uri, "extracted.jsonl").read_text().splitlines()
    return [row for line in lines for row in json.loads(line)["rows"]]


def test_a_table_keeps_its_spanning_cells_and_the_rows_that_another_page_had_too(project):
    head = "<table><tr><th>Team<th>Year"
    project.site.pages["/"] = f"{head}<tr><td rowspan=2>A<td>1<tr><td>2</table><a href=/2>Next</a>"
    project.site.pages["/2"] = f"{head}<tr><td>B<td>1<tr><td>A<td>1</table>"
    project.steps("Extract the table from all pages").made()
    assert [row["Team"] + row["Year"] for row in extracted(project)] == ["A1", "A2", "B1", "A1"]


@pytest.mark.slow
def test_a_count_of_items_turns_the_page_unasked(project):
    project.site.pages = {"/": quotes((1, 2), "<a href=/2>Next</a>"), "/2": quotes((3, 4))}
    project.steps("Collect the author of the first 3 quotes").made()
    assert extracted(project) == [{"author": f"Author {n}"} for n in (1, 2, 3)]


@pytest.mark.slow
def test_rows_that_stay_as_more_load_are_read_once_though_one_has_changed(project):
    more = "list.firstChild.append('!'); list.innerHTML += '<li>d'; this.remove()"
    page = f'<ul id=list><li>a<li>b<li>c</ul><button onclick="{more}">Load more</button>'
    project.site.pages["/"] = page
    project.steps("Extract the list from all pages").made()
    assert [row["text"] for row in extracted(project)] == list("abcd")
