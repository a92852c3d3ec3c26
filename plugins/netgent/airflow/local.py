"""An Airflow on this machine: SQLite and LocalExecutor, on loopback only."""

import base64
import fcntl
import json
import os
import secrets
import socket
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from netgent.airflow.client import Client
from netgent.airflow.settings_file import load_airflow_settings
from netgent.campaigns.project import SETTINGS_FILE
from netgent.errors import InputError
from netgent.lab.processes import LOOPBACK, Service, answers, service

USER = "admin"
BIN = Path(sys.executable).parent
_SPARE_TASKS = 2


def environment(project: Path, home: Path, port: int) -> dict[str, str]:
    """What every process of this Airflow needs. `home` is NETGENT_HOME."""
    if not (project / "dags").is_dir():
        raise InputError(f"{project} has no dags folder. Make a project with `netgent init`.")
    slots = sum(pool.slots for pool in load_airflow_settings(project / SETTINGS_FILE).pools)
    folder = home / "airflow"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    keys = _kept(folder / "keys.json", "fernet", "jwt", "api")
    _kept(folder / "passwords.json", USER)
    options = {
        "CORE__DAGS_FOLDER": project.absolute() / "dags",
        "CORE__LOAD_EXAMPLES": False,
        "CORE__EXECUTOR": "LocalExecutor",
        "CORE__PARALLELISM": max(slots, 2) + _SPARE_TASKS,
        "CORE__FERNET_KEY": keys["fernet"],
        "CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": folder / "passwords.json",
        "CORE__EXECUTION_API_SERVER_URL": f"http://{LOOPBACK}:{port}/execution/",
        "DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{folder / 'airflow.db'}",
        "API__HOST": LOOPBACK,
        "API__PORT": port,
        "API__BASE_URL": f"http://{LOOPBACK}:{port}",
        "API__SECRET_KEY": keys["api"],
        "API_AUTH__JWT_SECRET": keys["jwt"],
        "DAG_PROCESSOR__PARSING_PROCESSES": 1,
        "DAG_PROCESSOR__REFRESH_INTERVAL": 30,
    }
    return {
        "AIRFLOW_HOME": str(folder),
        "NETGENT_HOME": str(home),
        "PATH": f"{BIN}:{os.environ.get('PATH', os.defpath)}",
        "NO_PROXY": ",".join(filter(None, (os.environ.get("NO_PROXY"), LOOPBACK))),
        **{f"AIRFLOW__{name}": str(value) for name, value in options.items()},
    }


@contextmanager
def local_airflow(
    project: Path, home: Path, port: int, extra: Mapping[str, str] | None = None
) -> Iterator[Client]:
    """Starts each part in turn, since `airflow standalone` races and listens on all interfaces."""
    env = environment(project, home, port) | dict(extra or {})
    folder = Path(env["AIRFLOW_HOME"])
    with ExitStack() as stack:
        try:
            fcntl.flock(
                stack.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB
            )
        except BlockingIOError:
            raise InputError(f"Airflow is already running for {home}. Stop it first.") from None
        _require_free(port)
        parts: list[Service] = []

        def start(name: str, *command: str | Path) -> Service:
            return stack.enter_context(service(name, command, folder, env))

        start("migrate", BIN / "airflow", "db", "migrate").wait_to_end()
        parts.append(start("api-server", BIN / "airflow", "api-server"))
        start("apply", BIN / "netgent", "airflow", "apply", project.absolute()).wait_to_end()
        parts.append(start("dag-processor", BIN / "airflow", "dag-processor"))
        parts[0].wait_until(lambda: answers(port, "/api/v2/monitor/health"))
        parts.append(start("scheduler", BIN / "airflow", "scheduler", "--skip-serve-logs"))

        def check() -> None:
            for part in parts:
                part.check()

        yield Client(env["AIRFLOW__API__BASE_URL"], USER, folder / "passwords.json", check)


def _require_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error}. Choose one with --port."
        ) from None


def _kept(path: Path, *names: str) -> dict[str, str]:
    """Random keys, made once and readable by their owner alone."""
    if not path.exists() or not path.stat().st_size:
        path.touch(0o600)
        made = {name: base64.urlsafe_b64encode(secrets.token_bytes(32)).decode() for name in names}
        path.write_text(json.dumps(made))
    return dict(json.loads(path.read_text()))
