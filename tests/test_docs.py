"""The manual's examples."""

import re
from pathlib import Path

import pytest

from netgent.pipeline.compile import compile_workflow
from netgent.workflow.reading import read_sentence
from netgent.workflow.steps import Goal

PAGES = [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
BLOCKS = [
    block for page in PAGES for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
]
TABLE = Path("docs/workflows.md").read_text().partition("| To | Write |")[2].partition("\n\n")[0]


@pytest.mark.parametrize("text", [block for block in BLOCKS if re.search("^start:", block, re.M)])
def test_each_workflow_compiles_with_no_model(text, tmp_path):
    (tmp_path / "example.yaml").write_text(text)
    assert compile_workflow(tmp_path / "example.yaml").unread == []


def test_each_sample_sentence_is_read():
    sentences = re.findall(r"`(.*?)`", TABLE)
    assert len(sentences) > 40
    assert [each for each in sentences if read_sentence(each, {}) == (Goal(each),)] == []


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_each_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
