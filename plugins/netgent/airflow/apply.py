"""Puts a project's pools, connections and variables into Airflow's database."""

from contextlib import suppress
from pathlib import Path

from airflow.models.connection import Connection
from airflow.models.pool import Pool
from airflow.models.variable import Variable
from airflow.utils.session import create_session
from sqlalchemy import delete
from sqlalchemy.exc import DBAPIError

from netgent.airflow.settings_file import load_airflow_settings
from netgent.campaigns.file import campaign_files, lanes_of, load_campaign
from netgent.campaigns.project import SETTINGS_FILE
from netgent.errors import InputError

USUAL_SLOTS = 2


def apply_settings(project: Path) -> None:
    settings = load_airflow_settings(project / SETTINGS_FILE)
    try:
        for pool in settings.pools:
            Pool.create_or_update_pool(pool.name, pool.slots, pool.description, False)
        # A task whose pool does not exist waits for ever, and nothing says why.
        for name in _pools_in_use(project) - {pool.pool for pool in Pool.get_pools()}:
            Pool.create_or_update_pool(name, USUAL_SLOTS, "Named by a campaign", False)
        for name, value in settings.variables.items():
            Variable.set(name, value)
        with create_session() as session:
            for name, arguments in settings.connections.items():
                session.execute(delete(Connection).where(Connection.conn_id == name))
                session.add(Connection(name, **arguments))  # type: ignore[arg-type]
    except DBAPIError as error:
        raise InputError(
            f"Cannot write to Airflow's database: {error.orig}. "
            "Check AIRFLOW_HOME, and run `airflow db migrate` first."
        ) from None


def _pools_in_use(project: Path) -> set[str]:
    lanes = lanes_of({}, {})
    for path in campaign_files(project / "include/campaigns"):
        with suppress(InputError):  # Its DAG reports it.
            lanes += load_campaign(path).lanes
    return {lane.pool for lane in lanes}
