import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in [name for name in os.environ if name.startswith("NETGENT_")]:
    if not name.startswith("NETGENT_TEST_"):
        del os.environ[name]


def pytest_configure():
    if not os.environ.get("NETGENT_TEST_OFFLINE"):
        raise pytest.UsageError("Tests must have no route off the machine: scripts/offline pytest")
