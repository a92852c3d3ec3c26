"""What each version stored, which every later version must open. Never rewrite tests/stored/."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from netgent.repository.revisions import open_repository
from netgent.traces.catalog import find_traces, verified_file
from netgent.traces.store import open_store
from tests.sites import check_password, project_fixture, sign_in_page

project = pytest.fixture(project_fixture)
STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("version", sorted(folder.name for folder in STORED.iterdir()))
def test_a_stored_repository_program_trace_and_feature_table_still_open(project, version):
    shutil.copytree(STORED / version, project.folder / "home")
    store = open_store(project.settings.store)
    [manifest] = find_traces(store)
    for name in manifest.files:
        with verified_file(store, manifest, name) as path:
            assert path.stat().st_size == manifest.files[name].bytes
    flows = pl.read_parquet(next((project.folder / "home/store/features").rglob("flows*.parquet")))
    assert flows["bidirectional_packets"].sum() > 10
    with open_repository(project.settings.database_url) as repository:
        assert len(repository.revisions()) == 1

    project.site.pages = {
        "/": sign_in_page(),
        "/session": check_password,
        "/home": "<h1>Hello</h1>",
    }
    project.steps("Log in with {{email}} and {{password}}", expect='the page says "Hello"')
    assert project.replay().ok
    report = project.made()
    assert (report.synthesized, report.repaired) == ((), ())
