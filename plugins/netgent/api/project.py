"""The pipeline's verbs, on one home and store."""

import dataclasses
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from netgent.api.workflows import Workflow
from netgent.campaigns.file import RunOptions
from netgent.datasets.recipe import Recipe
from netgent.errors import InputError
from netgent.network.conditions import Condition, parse_condition
from netgent.network.link import Payloads
from netgent.pipeline import campaigns, vacancies
from netgent.pipeline.collect import Collection, collect
from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.importing import Imported, import_original
from netgent.pipeline.jobs import Batch, Job, Report
from netgent.pipeline.ledger import Ledger
from netgent.pipeline.replay import replay
from netgent.pipeline.runs import list_runs
from netgent.pipeline.synthesize import synthesize
from netgent.settings import Settings, secret_variable
from netgent.states.run import PaceName
from netgent.traces.catalog import Selection
from netgent.traces.manifest import Extra, Manifest, path_safe
from netgent.traces.store import DirectoryStore, open_store
from netgent.workflow.compiler import Compiled
from netgent.workflow.values import digest

if TYPE_CHECKING:
    import polars as pl

    from netgent.datasets.documents import Model
    from netgent.datasets.parts import Parts

Source = Workflow | str | Path
Params = Mapping[str, object] | None
_ALL, _DEFAULT_RECIPE = Selection(), Recipe()


class NetGent:
    """What is not given comes from the environment, as for the command line.

    `model` is `provider:model` or any LangChain chat model. `secrets` are by name, or by
    `app_name`. Dataframe and learning libraries are imported only by the verbs that use them.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        store: str | Path | None = None,
        database_url: str | None = None,
        model: object = None,
        secrets: Mapping[str, str] | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        given = {"NETGENT_HOME": home, "NETGENT_STORE": store, "NETGENT_DATABASE_URL": database_url}
        given |= {secret_variable(name): value for name, value in (secrets or {}).items()}
        settings = Settings.from_env({**os.environ, **{n: str(v) for n, v in given.items() if v}})
        self.settings = dataclasses.replace(settings, model=model or settings.model)
        self._progress = progress

    def compile(self, workflow: Source) -> Compiled:
        return compile_workflow(self._path(workflow))

    def synthesize(
        self,
        workflow: Source,
        params: Params = None,
        *,
        app_version: str = "live",
        timeout_s: float | None = None,
        headed: bool = False,
    ) -> Report:
        job = Job(self._path(workflow), _texts(params), app_version, timeout_s, headed)
        return synthesize(job, self.settings, self._progress)

    def replay(
        self,
        workflow: Source,
        params: Params = None,
        *,
        app_version: str = "live",
        timeout_s: float | None = None,
        headed: bool = False,
        runs: int = 1,
        parallel: int = 1,
        condition: str | None = None,
        capture: bool = True,
        pace: PaceName | None = None,
        seed: int | None = None,
        payloads: Payloads = "encrypted",
        keep: Sequence[Extra] = (),
    ) -> Report:
        job = Job(self._path(workflow), _texts(params), app_version, timeout_s, headed)
        link = parse_condition(condition) if condition else Condition()
        batch = Batch(runs, parallel, link, capture, pace, seed, payloads, tuple(keep))
        return replay(job, _checked(batch), self.settings, self._progress)

    def collect(
        self,
        workflow: Source,
        params: Params = None,
        *,
        app_version: str | None = None,
        timeout_s: float | None = None,
        headed: bool = False,
        runs: int | None = None,
        parallel: int = 1,
        condition: str | None = None,
        capture: bool = True,
        pace: PaceName | None = None,
        seed: int | None = None,
        payloads: Payloads = "encrypted",
        keep: Sequence[Extra] = (),
        period: str | None = None,
    ) -> Collection:
        """`workflow` may be a campaign file, whose own settings stand where none is given."""
        _checked(Batch(runs or 1, parallel, pace=pace, payloads=payloads, keep=tuple(keep)))
        overrides = campaigns.Overrides(
            params=_texts(params),
            app_version=app_version,
            runs=runs,
            condition=parse_condition(condition) if condition else None,
            options=RunOptions(
                pace=pace,
                timeout_s=timeout_s,
                capture=capture,
                payloads=payloads,
                keep=tuple(keep),
                headed=headed,
                first_seed=seed,
            ),
        )
        plan = campaigns.plan_file(self._path(workflow), overrides, period)
        ledger = Ledger(open_store(self.settings.store), plan)
        collection = collect(ledger, self.settings, parallel, self._progress, lambda: None)
        vacancies.raise_bad_input(ledger, plan.targets)
        if plan.problems:
            raise InputError("\n".join(plan.problems))
        return collection

    def runs(self, selection: Selection = _ALL) -> list[Manifest]:
        """The traces' manifests, oldest first, valid or not."""
        return list_runs(self.settings, selection)

    def features(
        self, selection: Selection = _ALL, table: Literal["flows", "windows"] = "flows"
    ) -> "pl.DataFrame":
        """The rows of the valid traces. Tables that are missing are made."""
        from netgent.pipeline.features import feature_table

        return feature_table(self.settings, selection, table)

    def flows(self, *captures: str | Path, fields: Sequence[str] = ()) -> "pl.DataFrame":
        """The flows of any pcap or pcapng files, with these Wireshark fields besides."""
        from netgent.pipeline.features import capture_flows

        return capture_flows([Path(capture) for capture in captures], tuple(fields))

    def dataset(self, recipe: Recipe = _DEFAULT_RECIPE) -> str:
        """Builds it, and returns its URI."""
        from netgent.pipeline.datasets import build_dataset

        return build_dataset(self.settings, recipe)

    def load(self, dataset: str = "default") -> "Parts":
        """The training and test rows of a dataset, given by name or URI."""
        from netgent.datasets.stored import load_parts
        from netgent.pipeline.datasets import dataset_uri

        return load_parts(dataset_uri(open_store(self.settings.store), dataset))

    def train(self, dataset: str = "default", *, seed: int = 0) -> "tuple[str, Model]":
        """The baseline's URI, and its scores and audit."""
        from netgent.datasets.stored import load_model
        from netgent.pipeline.train import train_model

        return (uri := train_model(self.settings, dataset, seed=seed)), load_model(uri)

    def report(self, subject: str | None = None, out: str | Path | None = None) -> str:
        """Writes the page of a run, campaign, dataset or model, and returns its URI."""
        from netgent.pipeline.report import write_report

        return write_report(self.settings, subject, Path(out) if out else None)

    def import_original(
        self, file: str | Path, out: str | Path, *, force: bool = False
    ) -> Imported:
        return import_original(Path(file), Path(out), self.settings, force=force)

    def _path(self, workflow: Source) -> Path:
        """A workflow from code is written out, so that messages can name its lines."""
        if not isinstance(workflow, Workflow):
            return Path(workflow)
        folder = DirectoryStore(self.settings.home / "workflows")
        key = f"{digest(workflow.yaml)[:16]}/{path_safe(workflow.name)}.yaml"
        folder.write(key, workflow.yaml.encode())
        return Path(folder.uri(key))


def _texts(params: Params) -> dict[str, str]:
    return {name: str(value) for name, value in (params or {}).items()}


def _checked(batch: Batch) -> Batch:
    """A notebook has no type checker, and a misspelt `payloads` must not store cleartext."""
    try:
        msgspec.convert(msgspec.to_builtins(batch), Batch)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. Give a value that the option of that name takes.") from None
    if min(batch.runs, batch.parallel) < 1:
        raise InputError("`runs` and `parallel` must be at least 1.")
    return batch
