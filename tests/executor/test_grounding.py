"""Finding the very thing that a sentence means, and stopping where it is not there."""

import base64
import json
import subprocess
from pathlib import Path

import pytest

from tests.sites import note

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
