import shutil

import pytest

from netgent.pipeline.features import extract_features
from netgent.settings import Settings
from netgent.traces.store import DirectoryStore
from tests.datasets.samples import fill


@pytest.fixture(scope="session")
def collected(tmp_path_factory):
    """Sixteen runs, in which the server's port gives the workflow away."""
    fill(store := DirectoryStore(tmp_path_factory.mktemp("collected")), ports={"chat": 8443})
    extract_features(Settings.from_env({"NETGENT_STORE": store.root}))
    return store.root


@pytest.fixture
def store(collected, tmp_path):
    return DirectoryStore(shutil.copytree(collected, tmp_path / "store"))


@pytest.fixture
def settings(store, monkeypatch):
    monkeypatch.setenv("NETGENT_STORE", store.root)
    return Settings.from_env()
