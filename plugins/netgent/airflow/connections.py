"""Settings from Airflow's connections. What no connection gives comes from the environment."""

import dataclasses
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from unittest.mock import patch

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException
from airflow.sdk.log import mask_secret

from netgent.errors import InputError
from netgent.settings import Settings, secret_variable

STORE, REPOSITORY, MODEL = "netgent_store", "netgent_repository", "netgent_model"
_KEY_VARIABLES = {"google_genai": "GOOGLE_API_KEY", "google_vertexai": "GOOGLE_API_KEY"}


def app_connection_id(app: str) -> str:
    return "netgent_app_" + re.sub(r"\W", "_", app).lower()


@contextmanager
def connected(*, store_only: bool = False) -> Iterator[Settings]:
    """boto3 and LangChain take their credentials from the environment, so they are put there."""
    variables = _store() if store_only else _store() | _repository() | _model()
    with patch.dict(os.environ, {name: value for name, value in variables.items() if value}):
        yield Settings.from_env()


def with_secrets(settings: Settings, apps: Iterable[str]) -> Settings:
    """Adds each app's connection: its password is the secret `password`, and its extras others."""
    secrets = dict(settings.secrets)
    for app in apps:
        if connection := _find(app_connection_id(app)):
            given = {"password": connection.password, **connection.extra_dejson}
            secrets |= {secret_variable(app, n): str(value) for n, value in given.items() if value}
    for value in secrets.values():
        mask_secret(value)
    return dataclasses.replace(settings, secrets=secrets)


def _store() -> dict[str, str | None]:
    if not (connection := _find(STORE)):
        return {}
    extra = connection.extra_dejson
    return {
        "NETGENT_STORE": extra.get("uri"),
        "AWS_ACCESS_KEY_ID": connection.login,
        "AWS_SECRET_ACCESS_KEY": connection.password,
        "AWS_SESSION_TOKEN": extra.get("aws_session_token"),
        "AWS_ENDPOINT_URL": extra.get("endpoint_url"),
        "AWS_DEFAULT_REGION": extra.get("region_name"),
    }


def _repository() -> dict[str, str | None]:
    if not (connection := _find(REPOSITORY)):
        return {}
    url = re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", connection.get_uri())
    return {"NETGENT_DATABASE_URL": url}


def _model() -> dict[str, str | None]:
    if not (connection := _find(MODEL)):
        return {}
    provider, _, name = (model := connection.extra_dejson.get("model", "")).partition(":")
    if not name:
        raise InputError(f'The connection {MODEL} needs the extra {{"model": "provider:model"}}.')
    return {
        "NETGENT_MODEL": model,
        _KEY_VARIABLES.get(provider, f"{provider.upper()}_API_KEY"): connection.password,
        f"{provider.upper()}_BASE_URL": connection.host,
    }


def _find(connection_id: str) -> Connection | None:
    try:
        connection: Connection = Connection.get(connection_id)
    except AirflowNotFoundException:
        return None
    return connection
