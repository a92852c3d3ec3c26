import re

from netgent.features.stored import read_table
from netgent.traces.store import DirectoryStore
from tests.traces.samples import add_trace


def test_the_manual_explains_every_column(tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/features.md").read_text()
    run = add_trace(store := DirectoryStore(tmp_path))
    columns = {
        name for table in ("flows", "windows") for name in read_table(store, run, table).columns
    }
    short = {re.sub(r"^(bidirectional|src2dst|dst2src)_", "", name) for name in columns}
    assert {name for name in short if f"`{name}`" not in manual} == set()
