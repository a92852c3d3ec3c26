"""A campaign's summary as a web page."""

from pathlib import Path

import jinja2

from netgent.campaigns.summary import Summary


def campaign_page(summary: Summary) -> str:
    source = Path(__file__).with_name("page.html").read_text()
    return jinja2.Environment(autoescape=True).from_string(source).render(summary=summary)
