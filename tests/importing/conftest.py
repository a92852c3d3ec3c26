import pytest

from tests.sites import project_fixture

project = pytest.fixture(project_fixture)
