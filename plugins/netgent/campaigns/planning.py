"""Crosses a campaign's workflows, versions and conditions into a plan."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from netgent.campaigns.file import DEFAULT, MOST_RUNS, Campaign
from netgent.campaigns.inputs import Row, load_inputs
from netgent.campaigns.plan import Cell, Plan, Target
from netgent.errors import InputError
from netgent.workflow.file import Setting, Workflow
from netgent.workflow.values import digest
from netgent.workflow.yaml_file import did_you_mean

MOST_CELLS = 10_000
LIVE = "live"


def make_plan(campaign: Campaign, period: str, load: Callable[[Path], Workflow]) -> Plan:
    """A workflow that is broken is left out and named in `problems`, so that the rest go ahead."""
    workflows, problems = _load_all(campaign, load)
    if not problems:
        _check_names(campaign, [workflow.setting for workflow in workflows])
    targets: list[Target] = []
    inputs: dict[str, tuple[Row, ...]] = {}
    for workflow in workflows:
        name = workflow.setting.name
        try:
            if table := campaign.inputs.get(name) or campaign.inputs.get(workflow.path.stem):
                inputs[name] = load_inputs(table, workflow.setting)
            columns = set(inputs[name][0]) if table else set()
            targets += list(_targets(campaign, workflow, columns))
        except InputError as error:
            problems.append(str(error))
    if not targets:
        raise InputError("\n".join(problems))
    _check_size(campaign, len(targets) * len(campaign.conditions))
    return Plan(
        id=uuid.uuid4().hex[:12],
        campaign=campaign.name,
        period=period,
        cells=tuple(
            Cell(digest([target.id, condition, campaign.options.capture])[:16], target, condition)
            for target in targets
            for condition in campaign.conditions
        ),
        runs_per_cell=campaign.runs_per_cell,
        inputs=inputs,
        seed=campaign.seed,
        rounds=1 + campaign.refills,
        batch_size=campaign.batch_size,
        max_parallel_per_account=campaign.max_parallel_per_account,
        options=campaign.options,
        label=campaign.dataset.get("label") or _usual_label(campaign),
        split=campaign.dataset.get("split", "run"),
        problems=tuple(problems),
        warnings=tuple(_twin_versions(targets)),
    )


def _load_all(
    campaign: Campaign, load: Callable[[Path], Workflow]
) -> tuple[list[Workflow], list[str]]:
    by_name: dict[str, Workflow] = {}
    problems = []
    for path in campaign.workflows:
        try:
            workflow = load(path)
        except InputError as error:
            problems.append(str(error))
            continue
        name = workflow.setting.name
        if (first := by_name.setdefault(name, workflow)) is not workflow:
            problems.append(f'{path}: {first.path} is also named "{name}". Rename one.')
    return list(by_name.values()), problems


def _check_names(campaign: Campaign, workflows: Sequence[Setting]) -> None:
    """A name that fits nothing would be ignored, and the traces labelled as if it had not been."""

    def require(place: str, what: str, name: str, known: Sequence[str]) -> None:
        if name not in known:
            advice = did_you_mean(name, sorted(set(known))) or "Remove it."
            raise campaign.error(place, f'no workflow here has the {what} "{name}". {advice}')

    def params_of(app: str | None) -> list[str]:
        return [name for each in workflows if app in (None, each.app) for name in each.params]

    apps = [workflow.app for workflow in workflows]
    names = [*(each.name for each in workflows), *(path.stem for path in campaign.workflows)]
    for name in campaign.params:
        require(f"params.{name}", "parameter", name, params_of(None))
    for name in campaign.inputs:
        require(f"inputs.{name}", "name", name, names)
    for app in campaign.max_parallel:
        require("max_parallel", "app", app, [*apps, DEFAULT])
    for app, versions in campaign.versions.items():
        require(f"versions.{app}", "app", app, apps)
        for name in {name for params in versions.values() for name in params}:
            require(f"versions.{app}", "parameter", name, params_of(app))


def _targets(campaign: Campaign, workflow: Workflow, columns: set[str]) -> Iterator[Target]:
    setting = workflow.setting
    shared = {name: value for name, value in campaign.params.items() if name in setting.params}
    for version, given in campaign.versions.get(setting.app, {LIVE: {}}).items():
        own = {name: value for name, value in given.items() if name in setting.params}
        if both := columns & own.keys():
            raise campaign.error(
                f"versions.{setting.app}",
                f'"{min(both)}" is also a column of the inputs of "{setting.name}". Keep one.',
            )
        for name, default in setting.params.items():
            if default is None and name not in (*shared, *own, *columns):
                raise InputError(
                    f'{workflow.path}: the parameter "{name}" has no value. '
                    f"Give it one with --set {name}=..., or in the campaign's `params:`."
                )
        yield Target(
            # A version is known by its label, so that moving its server loses no runs.
            id=digest([setting.name, workflow.content_key, version, shared])[:16],
            path=str(workflow.path),
            workflow=setting.name,
            app=setting.app,
            version=version,
            params=shared | own,
            takes=tuple(setting.params),
            secrets=setting.secrets,
            lane=campaign.lane(setting.category and setting.category.lower()),
            max_parallel=campaign.max_parallel.get(setting.app, campaign.max_parallel.get(DEFAULT)),
        )


def _usual_label(campaign: Campaign) -> str:
    """The first thing that has more than one class."""
    if len(campaign.workflows) > 1:
        return "workflow"
    return "condition" if len(campaign.conditions) > 1 else "state"


def _check_size(campaign: Campaign, cells: int) -> None:
    if cells > MOST_CELLS or cells * campaign.runs_per_cell > MOST_RUNS:
        raise campaign.error(
            "runs_per_cell",
            f"{cells:,} cells of {campaign.runs_per_cell:,} runs are more than the limits of "
            f"{MOST_CELLS:,} cells and {MOST_RUNS:,} runs. Split the campaign.",
        )


def _twin_versions(targets: Sequence[Target]) -> Iterator[str]:
    seen: dict[str, Target] = {}
    for target in targets:
        if (twin := seen.setdefault(digest([target.workflow, target.params]), target)) != target:
            yield f"{target} has the same params as {twin}: only their labels will differ."
