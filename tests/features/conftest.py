import pytest

from netgent.features.extraction import extraction
from netgent.features.options import Options
from netgent.features.tables import flow_table


@pytest.fixture(scope="session")
def extract(tmp_path_factory):
    """From a capture's bytes to its flows and what was said of the reading."""

    def extract(data, **options):
        path.write_bytes(data)
        with extraction(path, Options(**{"handshakes": False} | options)) as extracted:
            return flow_table(extracted), extracted.reading

    path = tmp_path_factory.mktemp("features") / "capture"
    return extract
