"""The two ends of a campaign: its plan, and what is published of it."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from netgent.campaigns.file import Campaign, RunOptions, is_campaign, load_campaign
from netgent.campaigns.plan import Plan, Target
from netgent.campaigns.planning import LIVE, make_plan
from netgent.campaigns.summary import StateChanges, Summary, summarize
from netgent.errors import InputError
from netgent.network.conditions import Condition
from netgent.pipeline.compile import compile_workflow
from netgent.pipeline.ledger import Ledger, Synthesis
from netgent.reports.pages import page
from netgent.traces.documents import encode_document
from netgent.traces.manifest import utc_date
from netgent.workflow.file import load_workflow


class Overrides(Struct, frozen=True, kw_only=True):
    """What a caller says in place of the file. None leaves a setting as it is."""

    params: dict[str, str] = {}
    app_version: str | None = None
    runs: int | None = None
    condition: Condition | None = None
    options: RunOptions = RunOptions()


def plan_file(path: Path, overrides: Overrides, period: str | None) -> Plan:
    """The plan of a campaign file, or of a workflow file as a campaign of one cell."""
    if is_campaign(path):
        campaign = _overridden(load_campaign(path), overrides, path)
        return plan_campaign(campaign, period or utc_date(time.time()))
    setting = load_workflow(path).setting
    versions = {setting.app: {overrides.app_version or LIVE: dict[str, str]()}}
    campaign = Campaign(name=setting.name, workflows=(path.absolute(),), versions=versions)
    plan = plan_campaign(_overridden(campaign, overrides, path), period or f"call-{time.time_ns()}")
    return replace(plan, refill_failures=False)


def plan_campaign(campaign: Campaign, period: str) -> Plan:
    return make_plan(campaign, period, lambda path: compile_workflow(path).workflow)


def _overridden(campaign: Campaign, given: Overrides, path: Path) -> Campaign:
    versions = campaign.versions
    if label := given.app_version:
        if not versions or any(label not in labels for labels in versions.values()):
            raise InputError(f'{path}: not every app has a version "{label}". See its `versions:`.')
        versions = {app: {label: labels[label]} for app, labels in versions.items()}
    by_version = {name for labels in versions.values() for own in labels.values() for name in own}
    if both := by_version & given.params.keys():
        raise InputError(f'{path}: "{min(both)}" is set by `versions:`. Change it there.')
    return replace(
        campaign,
        params=campaign.params | given.params,
        places=campaign.places | {f"params.{name}": str(path) for name in given.params},
        versions=versions,
        runs_per_cell=given.runs or campaign.runs_per_cell,
        conditions=(given.condition,) if given.condition else campaign.conditions,
        options=replace(campaign.options, **to_builtins(given.options)),
    )


def summarize_plan(ledger: Ledger) -> Summary:
    plan = ledger.plan
    stops = {
        target.id: streak.reason
        for target in plan.targets
        for streak in ledger.streaks(target).values()
        if streak.stopped
    }
    syntheses = ledger.syntheses()
    changes = [_changes(target, syntheses) for target in plan.targets]
    return summarize(plan, ledger.records(list(plan.slots())), changes, stops)


def _changes(target: Target, syntheses: Sequence[Synthesis]) -> StateChanges:
    proven = [each for each in syntheses if each.target == target.id and each.ok]
    return StateChanges(
        target.workflow,
        target.version,
        distinct(each.synthesized for each in proven),
        distinct(each.repaired for each in proven),
    )


def distinct(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))


def publish(ledger: Ledger) -> tuple[Summary, str]:
    """Stores the plan's summary, and a page of it. Returns it and its URI."""
    summary = summarize_plan(ledger)
    ledger.store.write(ledger.page_key, page("period", summary=summary).encode())
    ledger.store.write(key := f"{ledger.folder}/summary.json", encode_document(summary))
    return summary, ledger.store.uri(key)
