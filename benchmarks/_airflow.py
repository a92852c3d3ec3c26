"""A real Airflow over a project of its own, with its store and secrets in connections."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from netgent.airflow.client import Client
from netgent.airflow.local import local_airflow
from netgent.campaigns.project import SETTINGS_FILE, copy_example_project
from netgent.campaigns.summary import Summary
from netgent.lab.processes import free_port
from netgent.lab.s3 import ACCESS_KEY, REGION, SECRET_KEY, S3Server
from netgent.lab.streambox.pages import PASSWORD, PIN
from netgent.pipeline.ledger import read_document
from netgent.traces.catalog import find_traces, verified_file
from netgent.traces.manifest import Manifest
from netgent.traces.store import Store, open_store

SIGN_IN = """
app: streambox
category: {category}
start: https://streambox.test/
secrets: [password]
states:
  - name: Sign in
    when: the sign-in form is shown
    do:
      - Type "ada@example.org" into the email field
      - Type {{{{password}}}} into the password field
      - Click the sign-in button
  - name: Profiles
    when: the page says "Who's watching?"
    do: Wait for {wait_s} seconds
    end: true
"""
STREAMBOX = {
    "conn_id": "netgent_app_streambox",
    "conn_password": PASSWORD,
    "conn_extra": {"pin": PIN},
}


@dataclass(frozen=True)
class Deployment:
    airflow: Client
    home: Path
    project: Path
    store: Store

    def traces(self) -> list[Manifest]:
        """Valid or not, oldest first. Every file's hash is checked."""
        found = sorted(find_traces(self.store), key=lambda trace: trace.start_s)
        for trace in found:
            for name in trace.files:
                with verified_file(self.store, trace, name):
                    pass
        return found

    def summary(self, dag_id: str, run_id: str) -> Summary:
        return read_document(self.store, self.airflow.result(dag_id, run_id, "publish"), Summary)


@contextmanager
def scratch() -> Iterator[Path]:
    """Kept if the benchmark fails, since Airflow's logs are in it."""
    folder = Path(tempfile.mkdtemp(prefix="netgent-bench-"))
    try:
        yield folder
    except BaseException as error:
        error.add_note(f"The logs are in {folder}")
        raise
    shutil.rmtree(folder)


@contextmanager
def deployment(
    home: Path,
    s3: S3Server,
    files: Mapping[str, str],
    *,
    slots: Mapping[str, int],
    connections: Sequence[Mapping[str, object]] = (STREAMBOX,),
    without: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    port: int | None = None,
) -> Iterator[Deployment]:
    """`files` are added to the example project, and those in `without` are taken from it."""
    copy_example_project(project := home / "project")
    shutil.rmtree(project / "include/campaigns")
    for name in without:
        (project / name).unlink()
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    location = f"{s3.new_bucket()}/store"
    extra = {"uri": location, "endpoint_url": s3.start_url, "region_name": REGION}
    login = {"conn_login": ACCESS_KEY, "conn_password": SECRET_KEY, "conn_extra": extra}
    settings = {
        "pools": [{"pool_name": name, "pool_slot": count} for name, count in slots.items()],
        "connections": [{"conn_id": "netgent_store", **login}, *connections],
    }
    (project / SETTINGS_FILE).write_text(json.dumps({"airflow": settings}))
    with patch.dict(os.environ, s3.secrets):
        store = open_store(location)
    env = {"AWS_EC2_METADATA_DISABLED": "true", **(env or {})}
    with local_airflow(project, home, port or free_port(), env) as airflow:
        yield Deployment(airflow, home, project, store)


def most_at_once(traces: Sequence[Manifest]) -> int:
    return max(sum(t.start_s <= one.start_s < t.end_s for t in traces) for one in traces)
