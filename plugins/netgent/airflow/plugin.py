"""Serves the store's HTML pages inside Airflow's UI, behind its login."""

from typing import TYPE_CHECKING, Any

from airflow.sdk.plugins_manager import AirflowPlugin

from netgent.airflow.links import PREFIX

if TYPE_CHECKING:
    from starlette.types import Receive, Scope, Send


class _LazyApp:
    """Every task loads the plugins, and only the API server should pay for importing FastAPI."""

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        from netgent.airflow.pages import app

        await app(scope, receive, send)


class NetgentPlugin(AirflowPlugin):
    name = "netgent"
    fastapi_apps: list[Any] = [{"app": _LazyApp(), "url_prefix": PREFIX, "name": "NetGent"}]  # noqa: RUF012
