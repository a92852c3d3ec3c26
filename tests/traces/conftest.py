import pytest

from netgent.traces.store import open_store


@pytest.fixture(params=["directory", "s3"])
def store(request, tmp_path):
    in_s3 = request.param == "s3"
    return open_store(request.getfixturevalue("s3_bucket") if in_s3 else str(tmp_path / "store"))
