"""Opens the repository's database, and brings its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from netgent.errors import InputError, NetgentError

_MIGRATIONS = Path(__file__).with_name("migrations")
_RESTORE = "Restore it, or delete it to have its states made again."
_LOCK = 0x6E6574_67656E74


@contextmanager
def open_database(location: str) -> Iterator[Engine]:
    try:
        url = make_url(location)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        embedded = url.get_backend_name() == "sqlite"
        engine = create_engine(
            url, connect_args={"timeout": 60} if embedded else {}, pool_pre_ping=True
        )
    except (ArgumentError, ValueError):
        raise InputError(
            "NETGENT_DATABASE_URL should be like postgresql://user@host/name."
        ) from None
    except ImportError as error:
        raise InputError(
            f"The database needs {error.name}: pip install 'netgent[postgres]'"
        ) from None
    event.listen(engine, "begin", _take_turns)
    if embedded:
        event.listen(engine, "connect", _leave_transactions_to_us)
    try:
        if embedded and url.database:
            Path(url.database).parent.mkdir(0o700, parents=True, exist_ok=True)
            Path(url.database).touch(0o600)
        with engine.begin() as connection:
            if embedded and connection.scalar(text("PRAGMA quick_check")) != "ok":
                raise InputError(f"The state repository {url.database} is damaged. {_RESTORE}")
            _migrate(connection)
        yield engine
    except DBAPIError as error:
        kind = InputError if embedded else NetgentError
        said = str(error.orig).strip().splitlines()[0]
        raise kind(
            f"The state repository {url.set(query={})} cannot be used: {said}. Check or restore it."
        ) from None
    finally:
        engine.dispose()


def _leave_transactions_to_us(connection: Any, _: object) -> None:
    connection.isolation_level = None


def _take_turns(connection: Connection) -> None:
    """Transactions are brief and rare, so each has the repository to itself."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    elif connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")


def _migrate(connection: Connection) -> None:
    newest = max(script.name[:4] for script in (_MIGRATIONS / "versions").glob("0*.py"))
    # Airflow has a table of Alembic's usual name, and may share this database.
    if inspect(connection).has_table("netgent_version"):
        found = connection.scalar(text("SELECT version_num FROM netgent_version")) or ""
        if found > newest:
            raise InputError("The state repository is from a newer NetGent. Upgrade to use it.")
        if found == newest:
            return
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")
