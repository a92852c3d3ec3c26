"""Settings from Airflow's connections. What no connection gives comes from the environment."""

import dataclasses
import json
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
from netgent.synthesis.providers import provider_of

STORE, REPOSITORY, MODEL = "netgent_store", "netgent_repository", "netgent_model"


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
    url = re.sub(r"^(postgres(ql)?|generic)://", "postgresql+psycopg://", connection.get_uri())
    return {"NETGENT_DATABASE_URL": url}


def _model() -> dict[str, str | None]:
    if not (connection := _find(MODEL)):
        return {}
    model = connection.extra_dejson.get("model", "")
    if not model.partition(":")[2]:
        raise InputError(f'The connection {MODEL} needs the extra {{"model": "provider:model"}}.')
    provider = provider_of(model)
    return {
        "NETGENT_MODEL": model,
        provider.key_variable: connection.password,
        provider.url_variable: connection.host,
    }


def _find(connection_id: str) -> Connection | None:
    try:
        connection: Connection = Connection.get(connection_id)
    except AirflowNotFoundException:
        return None
    try:
        # Airflow would take it for empty, and traces would go to the worker's own disk.
        dict(json.loads(connection.extra or "{}"))
    except (ValueError, TypeError):
        raise InputError(
            f"The connection {connection_id} has an extra that is no JSON object."
        ) from None
    return connection
