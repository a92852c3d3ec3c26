"""PostgreSQL and Redis on loopback, for trying Airflow with several workers."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from netgent.lab.installs import CondaPackages, run_tool
from netgent.lab.processes import LOOPBACK, free_port, service

POSTGRES = CondaPackages(("postgresql",))
REDIS = CondaPackages(("redis-server",))
USER = "netgent"
PASSWORD = "netgent-lab-database"
# PostgreSQL refuses to run as root, so it is shown another user id.
_NOT_ROOT = ("unshare", "--map-user=1000", "--map-group=1000")


@dataclass(frozen=True)
class Server:
    start_url: str

    @property
    def secrets(self) -> dict[str, str]:
        return {}


@contextmanager
def postgres(directory: Path, port: int | None = None, *databases: str) -> Iterator[Server]:
    """Its URL lacks the database: `postgres`, or one of `databases`, which a new server makes."""
    tools, data, port = POSTGRES.folder() / "bin", directory / "data", port or free_port()
    if is_new := not data.exists():
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "password").write_text(PASSWORD)
        account = (f"--username={USER}", "--auth=scram-sha-256", "--pwfile=password")
        run_tool(*_NOT_ROOT, tools / "initdb", "--no-sync", *account, data, cwd=directory)
    address = ("-h", LOOPBACK, "-p", str(port))
    command = [*_NOT_ROOT, str(tools / "postgres"), "-D", str(data), "-k", "", *address]
    with service("postgres", command, directory) as server:
        ask = [str(tools / "pg_isready"), "--quiet", *address]
        server.wait_until(lambda: subprocess.run(ask, timeout=30).returncode == 0)
        for name in databases if is_new else ():
            run_tool(tools / "createdb", *address, "-U", USER, name, env={"PGPASSWORD": PASSWORD})
        yield Server(f"postgresql://{USER}:{PASSWORD}@{LOOPBACK}:{port}")


@contextmanager
def redis(directory: Path, port: int | None = None) -> Iterator[Server]:
    port = port or free_port()
    command = [str(REDIS.folder() / "bin/redis-server"), "--bind", LOOPBACK, "--port", str(port)]

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with service("redis", [*command, "--save", ""], directory) as server:
        server.wait_until(listening)
        yield Server(f"redis://{LOOPBACK}:{port}/0")
