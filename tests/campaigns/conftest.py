import pytest

from tests.campaigns.projects import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
