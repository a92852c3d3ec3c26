"""The few calls of Airflow's REST API that the demo and the tests need."""

import json
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote

import httpx

from netgent.errors import NetgentError

T = TypeVar("T")
_POLL_S = 1.5
_ENDED = ("success", "failed")


class Client:
    def __init__(self, url: str, user: str, passwords: Path, check: Callable[[], None]) -> None:
        """`check` raises if Airflow has stopped, which ends any wait."""
        self.url, self.user, self.password = url, user, json.loads(passwords.read_text())[user]
        self.how_to_sign_in = f"Sign in as {user}, with the password in {passwords}"
        self.check = check
        no_reuse = httpx.Limits(max_keepalive_connections=0)
        self._http = httpx.Client(base_url=url, timeout=60, trust_env=False, limits=no_reuse)
        login = {"username": user, "password": self.password}
        self._token = self._request("POST", "/auth/token", json=login)["access_token"]

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"}
        return self._request(method, f"/api/v2{path}", headers=headers, **arguments)

    def trigger(self, dag_id: str, conf: object = None, logical_date: str | None = None) -> str:
        def known() -> list[str]:
            if errors := self.call("GET", "/importErrors")["import_errors"]:
                raise NetgentError(f"A DAG file cannot be read:\n{errors[0]['stack_trace']}")
            dags = self.call("GET", "/dags", params={"limit": 100})["dags"]
            return [dag["dag_id"] for dag in dags]

        self.wait(lambda: dag_id in known(), f"the DAG {dag_id}", 180)
        self.call("PATCH", f"/dags/{dag_id}", json={"is_paused": False})
        run_id = f"manual-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:4]}"
        body = {"dag_run_id": run_id, "logical_date": logical_date, "conf": conf or {}}
        self.call("POST", f"/dags/{dag_id}/dagRuns", json=body)
        return run_id

    def runs(self, dag_id: str) -> list[Any]:
        """Oldest first."""
        return list(self.call("GET", f"/dags/{dag_id}/dagRuns")["dag_runs"])

    def tasks(self, dag_id: str, run_id: str) -> list[Any]:
        path = f"{run_path(dag_id, run_id)}/taskInstances"
        return list(self.call("GET", path, params={"limit": 100})["task_instances"])

    def result(self, dag_id: str, run_id: str, task_id: str) -> Any:
        path = f"{run_path(dag_id, run_id)}/taskInstances/{task_id}/xcomEntries/return_value"
        return self.call("GET", path)["value"]

    def ended(self, dag_id: str, run_id: str) -> str | None:
        state: str = self.call("GET", run_path(dag_id, run_id))["state"]
        return state if state in _ENDED else None

    def finish(self, dag_id: str, run_id: str, timeout_s: float = 900) -> str:
        """Waits for a DAG run, and returns `success` or `failed`."""
        return self.wait(lambda: self.ended(dag_id, run_id), f"{dag_id} to end", timeout_s)

    def nth_run(self, dag_id: str, number: int) -> str:
        """Waits until an asset has started the DAG `number` times, and returns that run's id."""
        runs = self.wait(lambda: self.runs(dag_id)[number - 1 :], f"{dag_id} to start", 180)
        return str(runs[0]["dag_run_id"])

    def wait(self, look: Callable[[], T | None], what: str, timeout_s: float) -> T:
        deadline = time.monotonic() + timeout_s
        while not (found := look()):
            self.check()
            if time.monotonic() > deadline:
                raise NetgentError(f"Waited {timeout_s:g} s for {what}. See {self.url}")
            time.sleep(_POLL_S)
        return found

    def stay(self) -> NoReturn:
        """Waits for an interrupt, or for Airflow to stop."""
        while True:
            self.check()
            time.sleep(_POLL_S)

    def _request(self, method: str, path: str, **arguments: Any) -> Any:
        try:
            response = self._http.request(method, path, **arguments)
        except httpx.TransportError as error:
            self.check()
            raise NetgentError(f"Airflow did not answer at {self.url}: {error}") from error
        if response.is_error:
            raise NetgentError(f"Airflow refused {method} {path}: {response.text}")
        return response.json()


def run_path(dag_id: str, run_id: str) -> str:
    return f"/dags/{dag_id}/dagRuns/{quote(run_id, safe='')}"
