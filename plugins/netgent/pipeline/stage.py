"""All that synthesis and replay share: a job's values, and a fresh browser on its own network."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec.structs import replace

from netgent.browser.launch import Launch, find_browser
from netgent.browser.logins import login_path, login_values
from netgent.errors import InputError
from netgent.executor.pace import Pace
from netgent.executor.run import Plan
from netgent.executor.secrets import Secrets
from netgent.lab.sites import running_sites
from netgent.network.conditions import Condition
from netgent.network.isolation import LocalSite, Network, isolated_network
from netgent.pipeline.jobs import Job
from netgent.settings import Settings, secret_variable
from netgent.states.run import Outcome, RunResult
from netgent.states.urls import origin_of
from netgent.traces.programs import Shelf
from netgent.traces.refusals import GuardedAccount, account_of
from netgent.traces.store import open_store
from netgent.workflow.durations import check_amounts, planned_s
from netgent.workflow.extensions import require
from netgent.workflow.file import is_web_address, load_workflow
from netgent.workflow.nfa import Nfa
from netgent.workflow.values import fill, placeholders
from netgent.workflow.yaml_file import did_you_mean

T = TypeVar("T")
Progress = Callable[[str], None]
_SPARE_S = 600


def new_run_id() -> str:
    return time.strftime("%Y%m%d-%H%M%S-", time.gmtime()) + secrets.token_hex(4)


class Stage:
    def __init__(
        self, job: Job, settings: Settings, cancelled: threading.Event | None = None, seat: int = 0
    ) -> None:
        self.job = job
        self.seat = seat
        """Which participant it is for, from 0."""
        self.workflow = load_workflow(job.workflow)
        setting = self.workflow.setting
        browser = replace(setting.browser, headed=setting.browser.headed or job.headed)
        self.setting = replace(setting, browser=browser)
        self.params = self._params()
        self.start_url = fill(setting.start, self.params)
        origins = [self.start_url, *fill(setting.origins, self.params)]
        if bad := next((url for url in origins if not is_web_address(url)), None):
            raise InputError(f'{job.workflow}: "{bad}" is no web address. Begin it with https://')
        self.store = open_store(settings.store)
        self.shelf = Shelf(self.store, self.workflow, job.app_version)
        origin, account = origin_of(self.start_url), account_of(self.params)
        self.account = GuardedAccount(self.store, setting.app, origin, account)
        self.login = login_path(settings.home, setting.app, origin, account)
        self.cancelled = cancelled or threading.Event()
        self._settings, self._origins = settings, origins
        self._sites = running_sites(settings.home)
        start = urlsplit(self.start_url)
        address = (start.hostname, start.port or (443 if start.scheme == "https" else 80))
        self._in_lab = any((site.host, site.port) == address for site in self._sites)

    def _params(self) -> dict[str, str]:
        path, declared = self.job.workflow, self.setting.params
        for name in self.job.params:
            if name in self.setting.secrets:
                raise InputError(
                    f'"{name}" is a secret, so it comes from NETGENT_SECRET_{name.upper()}.'
                )
            if name not in declared:
                advice = did_you_mean(name, list(declared)) or "Add it to `params:`."
                raise InputError(f'{path} has no parameter "{name}". {advice}')
            if any(name in each for each in self.setting.participants):
                raise InputError(f'{path}: "{name}" is set by `participants:`. Change it there.')
        given = declared | self.job.params | self.setting.participants[self.seat]
        if unset := next((name for name, value in given.items() if value is None), None):
            raise InputError(
                f'{path}: the parameter "{unset}" has no value. Use --set {unset}=VALUE.'
            )
        return {name: value or "" for name, value in given.items()}

    def ready(self, nfa: Nfa) -> Secrets:
        """Checks all that can be checked before a browser starts."""
        check_amounts(nfa, self.params, self.job.workflow)
        require(nfa)
        find_browser(self.setting.browser.executable)
        used = [name for name in self.setting.secrets if name in placeholders(nfa)]
        app, own = self.setting.app, self._settings.secrets
        values = {
            name: own.get(secret_variable(app, str(self.seat + 1), name))
            or self._settings.secret(app, name)
            for name in used
        }
        self.store.check()
        return Secrets(values, self._origins, login_values(self.login))

    def plan(self, nfa: Nfa, hidden: Secrets, run_id: str, pace: Pace, progress: Progress) -> Plan:
        # A parameter may be made unique by the run's id too.
        params = fill(self.params, {"run_id": run_id}) | {"run_id": run_id}
        return Plan(
            start_url=fill(self.setting.start, params),
            params=params,
            secrets=hidden,
            account=self.account,
            patience_s=self.setting.patience_s,
            timeout_s=self.job.timeout_s or _SPARE_S + 1.5 * planned_s(nfa, self.params),
            pace=pace,
            folder=self.job.workflow.parent,
            cancelled=self.cancelled,
            progress=progress,
        )

    @contextmanager
    def network(
        self, condition: Condition, *, captured: bool, seed: int = 0
    ) -> Iterator[Network | None]:
        """A run that is neither captured, shaped nor in the lab needs no network of its own."""
        if not (captured or condition.steps or condition.namespace or self._in_lab):
            yield None
            return
        named = [site for site in self._sites if self._in_lab and site.host != "127.0.0.1"]
        sites = [LocalSite(site.host, site.port, site.local_port) for site in named]
        with isolated_network(
            condition, sites=sites, outside=not self._in_lab, seed=seed
        ) as network:
            yield network

    def launch(self, network: Network | None) -> Launch:
        keys = [site.spki for site in self._sites if site.spki and self._in_lab]
        login = self.login if self.login.exists() else None
        return Launch(self.setting.browser, network.enter if network else (), keys, login)

    def barred(self) -> RunResult | None:
        """The result of a run that must not start, because its account's secret was refused."""
        if not (objection := self.account.objection()):
            return None
        return RunResult(
            outcome=Outcome.FAILED, reason=objection, start_s=time.time(), end_s=time.time()
        )

    def in_threads(self, works: Sequence[Callable[[], T]], parallel: int) -> list[T]:
        """Ctrl-C comes to the calling thread, and must stop every browser."""
        with ThreadPoolExecutor(parallel, thread_name_prefix="netgent-run") as pool:
            try:
                return list(pool.map(lambda work: work(), works))
            except BaseException:
                self.cancelled.set()
                pool.shutdown(cancel_futures=True)
                raise

    def explain(self, result: RunResult) -> str:
        """Why a run ended as it did, with the file and line of its state."""
        if result.reason and len(self.setting.participants) > 1:
            result = replace(result, reason=f"for participant {self.seat + 1}, {result.reason}")
        if result.state is None or not result.reason:
            return result.reason and f"{self.job.workflow}: {result.reason}"
        from netgent.workflow.compiler import compile_rules  # Replay otherwise needs no grammar.

        return f"{compile_rules(self.workflow).where(result.state, result.step)}: {result.reason}"
