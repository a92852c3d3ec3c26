import json
import os

import pytest

from netgent.errors import InputError


@pytest.fixture
def connections(monkeypatch, tmp_path):
    """Importing Airflow writes to its home, so the import waits until that is set."""
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    from netgent.airflow import connections

    for name, fields in {
        "STORE": {"extra": {"uri": "/data/store"}},
        "REPOSITORY": {
            "conn_type": "postgres",
            "host": "db",
            "login": "u",
            "password": "p@ss-word",
        },
        "MODEL": {"password": "sk-model-key", "extra": {"model": "openai:some-model"}},
        "APP_MY_TUBE": {"password": "hunter22", "extra": {"ada_pin": "739184"}},
    }.items():
        value = json.dumps({"conn_type": "generic"} | fields)
        monkeypatch.setenv(f"AIRFLOW_CONN_NETGENT_{name}", value)
    return connections


def test_connections_give_the_settings_and_their_secrets_are_masked(connections):
    from airflow.sdk._shared.secrets_masker import redact

    with connections.connected() as settings:
        settings = connections.with_secrets(settings, ["my-tube"])
        assert os.environ["OPENAI_API_KEY"] == "sk-model-key"

    assert os.environ.get("OPENAI_API_KEY") != "sk-model-key"
    assert (settings.store, settings.model) == ("/data/store", "openai:some-model")
    assert settings.database_url == "postgresql+psycopg://u:p%40ss-word@db"
    assert settings.secrets == {
        "NETGENT_SECRET_MY_TUBE_PASSWORD": "hunter22",
        "NETGENT_SECRET_MY_TUBE_ADA_PIN": "739184",
    }
    assert redact("hunter22 739184 sk-model-key p@ss-word") == "*** *** *** ***"


def test_a_models_host_reaches_its_own_client_and_a_repository_needs_no_type(
    connections, monkeypatch
):
    ollama = {"host": "http://models.test:11434", "extra": {"model": "ollama:qwen3:8b"}}
    for name, fields in {"MODEL": ollama, "REPOSITORY": {"host": "db"}}.items():
        value = json.dumps({"conn_type": "generic"} | fields)
        monkeypatch.setenv(f"AIRFLOW_CONN_NETGENT_{name}", value)

    with connections.connected() as settings:
        assert os.environ["OLLAMA_HOST"] == "http://models.test:11434"
    assert settings.database_url == "postgresql+psycopg://db"


def test_an_extra_that_is_not_json_is_refused_and_not_taken_for_empty(connections, monkeypatch):
    store = connections.Connection(conn_id="netgent_store", extra="{'uri': 's3://bucket'}")
    monkeypatch.setattr(connections.Connection, "get", lambda _: store)

    with pytest.raises(InputError, match="no JSON object"), connections.connected():
        pass
