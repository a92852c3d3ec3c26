"""Writes the HTML page of a run, a campaign, a dataset or a model."""

from pathlib import Path

from netgent.campaigns.plan import FORMAT
from netgent.campaigns.summary import Summary
from netgent.datasets.documents import DATASET, MODEL
from netgent.datasets.stored import load_dataset, load_model
from netgent.errors import InputError
from netgent.pipeline.runs import find_run, list_runs
from netgent.reports.campaign import campaign_page
from netgent.reports.pages import page
from netgent.reports.run import run_page
from netgent.settings import Settings
from netgent.traces.catalog import Selection
from netgent.traces.documents import load_if_sound
from netgent.traces.manifest import path_safe
from netgent.traces.store import Store, open_store, open_uri


def write_report(settings: Settings, subject: str | None = None, out: Path | None = None) -> str:
    """Returns the page's URI, which is in the store unless `out` names a file.

    `subject` is the URI of a model, dataset or trace, a campaign's name, a run's id, or None for
    all runs.
    """
    store = open_store(settings.store)
    name, html = _page(settings, store, subject)
    if out is None:
        store.write(key := f"reports/{name}.html", html.encode())
        return store.uri(key)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.touch(0o600)
        out.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
    return str(out.absolute())


def _page(settings: Settings, store: Store, subject: str | None) -> tuple[str, str]:
    if subject is None:
        return "runs", campaign_page("All runs", list_runs(settings, Selection()), ())
    if "/" in subject:
        parent, folder = open_uri(subject)
        if parent.read(f"{folder}/{MODEL}"):
            model = load_model(subject)
            facts = {"recipe": model.recipe, "audit": model.audit, "scores": model.scores}
            return f"models/{folder}", page("model", uri=model.dataset, **facts)
        if parent.read(f"{folder}/{DATASET}"):
            dataset = load_dataset(subject)
            facts = {"recipe": dataset.recipe, "audit": dataset.audit}
            return f"datasets/{folder}", page("model", uri=subject, scores=None, **facts)
    elif any(store.keys(f"campaigns/{path_safe(subject)}/")):
        runs = list_runs(settings, Selection(labels={"campaign": subject}))
        html = campaign_page(f"Campaign {subject}", runs, summaries(store, subject))
        return f"campaigns/{path_safe(subject)}", html
    run = find_run(store, subject)
    return f"runs/{path_safe(run.run_id)}", run_page(store, run)


def summaries(store: Store, campaign: str) -> list[Summary]:
    """Of each period, the summary that got furthest."""
    keys = [
        k for k in store.keys(f"campaigns/{path_safe(campaign)}/") if k.endswith("/summary.json")
    ]
    found = (load_if_sound(store, key, Summary, version=FORMAT) for key in keys)
    by_progress = sorted(filter(None, found), key=lambda summary: len(summary.traces))
    latest = {summary.period: summary for summary in by_progress}
    return [latest[period] for period in sorted(latest)]
