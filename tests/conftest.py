import os

import pytest
from hypothesis import settings

from netgent.lab.s3 import s3_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in [name for name in os.environ if name.startswith("NETGENT_")]:
    if not name.startswith("NETGENT_TEST_"):
        del os.environ[name]


def pytest_configure():
    if not os.environ.get("NETGENT_TEST_OFFLINE"):
        raise pytest.UsageError("Tests must have no route off the machine: scripts/offline pytest")


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture
def s3_bucket(minio, monkeypatch):
    """An empty `s3://bucket/prefix`, with the AWS variables set to reach it."""
    for name, value in minio.secrets.items():
        monkeypatch.setenv(name, value)
    return f"{minio.new_bucket()}/netgent"
