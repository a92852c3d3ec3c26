"""The operators from traces to a model."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from airflow.sdk import Asset, Context

from netgent.airflow.assets import DATASETS, FEATURES, MODELS, TRACES
from netgent.airflow.base import NetgentOperator
from netgent.errors import InputError
from netgent.settings import Settings

if TYPE_CHECKING:
    from netgent.campaigns.summary import Summary


class ExtractFeaturesOperator(NetgentOperator):
    """Makes the tables that are missing, and returns the URI of the folder that holds them all.

    It takes `traces`, or else those whose publication started the DAG run, or else every trace.
    """

    template_fields: Sequence[str] = ("traces",)

    def __init__(self, *, traces: Any = None, **kwargs: Any) -> None:
        super().__init__(**{"outlets": [FEATURES], **kwargs})
        self.traces = traces

    def run(self, context: Context, settings: Settings) -> str:
        from netgent.features.stored import FOLDER
        from netgent.pipeline.features import extract_features
        from netgent.traces.store import open_store

        traces, published = self.traces, _publications(context, TRACES)
        if traces is None and published:
            traces = [uri for each in published for uri in _summary(each, settings).traces]
        tables = extract_features(settings, [traces] if isinstance(traces, str) else traces)
        self.log.info("%d traces have their tables", len(tables))
        folder = open_store(settings.store).uri(FOLDER.rstrip("/"))
        # An event's extra reaches only the next DAG, so it is handed on.
        origin = published[-1] if published else {}
        context["outlet_events"][FEATURES].extra = origin | {"features": folder}
        return folder


class BuildDatasetOperator(NetgentOperator):
    """Builds a dataset and returns its URI.

    `recipe` has the fields of `netgent.datasets.recipe.Recipe`. Those that it leaves out come from
    the campaign whose features started the DAG run, if one did.
    """

    template_fields: Sequence[str] = ("recipe",)

    def __init__(self, *, recipe: Any = None, **kwargs: Any) -> None:
        super().__init__(**{"outlets": [DATASETS], **kwargs})
        self.recipe = recipe

    def run(self, context: Context, settings: Settings) -> str:
        from netgent.datasets.recipe import Recipe
        from netgent.pipeline.datasets import build_dataset

        given = {name: value for name, value in (self.recipe or {}).items() if value is not None}
        if unknown := given.keys() - Recipe.__struct_fields__:
            known = ", ".join(Recipe.__struct_fields__)
            raise InputError(f'A recipe has no "{min(unknown)}". It has {known}.')
        if published := _publications(context, FEATURES):
            given = _campaign_recipe(_summary(published[-1], settings)) | given
        try:
            recipe = msgspec.convert(given, Recipe, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"The recipe cannot be read: {error}") from None
        uri = build_dataset(settings, recipe)
        self.report_key = _report(uri, settings)
        context["outlet_events"][DATASETS].extra = {"name": recipe.name, "dataset": uri}
        return uri


class TrainModelOperator(NetgentOperator):
    """Trains the baseline on a dataset, given by URI or name, and returns the model's URI."""

    template_fields: Sequence[str] = ("dataset",)

    def __init__(self, *, dataset: Any = "default", seed: int = 0, **kwargs: Any) -> None:
        super().__init__(**{"outlets": [MODELS], **kwargs})
        self.dataset = dataset
        self.seed = seed

    def run(self, context: Context, settings: Settings) -> str:
        from netgent.pipeline.train import train_model

        uri = train_model(settings, self.dataset, seed=self.seed)
        self.report_key = _report(uri, settings)
        context["outlet_events"][MODELS].extra = {"dataset": self.dataset, "model": uri}
        return uri


def _report(subject: str, settings: Settings) -> str:
    from netgent.pipeline.report import write_report
    from netgent.traces.store import open_store

    return open_store(settings.store).key_of(write_report(settings, subject))


def _publications(context: Context, asset: Asset) -> list[dict[str, Any]]:
    """The `extra` of each campaign's event that started this DAG run, oldest first."""
    events = sorted(context["triggering_asset_events"][asset], key=lambda event: event.timestamp)
    return [dict(event.extra) for event in events if "summary" in event.extra]


def _summary(publication: Mapping[str, Any], settings: Settings) -> "Summary":
    from netgent.campaigns.summary import Summary
    from netgent.pipeline.ledger import read_document
    from netgent.traces.store import open_store

    return read_document(open_store(settings.store), publication["summary"], Summary)


def _campaign_recipe(summary: "Summary") -> dict[str, Any]:
    """Every period's traces of the workflows that the campaign now has."""
    workflows = sorted({cell.workflow for cell in summary.cells})
    return {
        "name": re.sub(r"[^\w.-]", "_", summary.campaign[:64], flags=re.ASCII),
        "label": summary.label,
        "split": summary.split,
        "selection": {"workflow": workflows, "labels": {"campaign": summary.campaign}},
    }
