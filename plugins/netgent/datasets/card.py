"""A dataset's data card, in Markdown."""

import re
from pathlib import Path

import jinja2

from netgent.datasets.documents import Dataset


def data_card(dataset: Dataset) -> str:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["text"] = _text
    environment.filters["percent"] = "{:.1%}".format
    template = environment.from_string(Path(__file__).with_name("card.md").read_text())
    return template.render(dataset=dataset, recipe=dataset.recipe, audit=dataset.audit)


def _text(value: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&#~$])", r"\\\1", " ".join(value.split()))
