"""The form of the backfill DAG, and the operator that plans from it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from airflow.sdk import Context, Param
from msgspec.structs import replace

from netgent.airflow.collecting import CompileWorkflowOperator
from netgent.campaigns.file import MOST_RUNS, read_campaign
from netgent.workflow.yaml_file import Node

if TYPE_CHECKING:
    from netgent.campaigns.plan import Plan

BACKFILL = "backfill"
FORM = {
    "workflows": Param(
        ["video-on-demand/*"],
        type="array",
        items={"type": "string"},
        minItems=1,
        description="One on each line, as in a campaign file.",
    ),
    "versions": Param(
        {},
        type="object",
        description='Oldest first for each app: {"my-app": {"4.2": {"base_url": "https://..."}}}',
    ),
    "conditions": Param(
        ["unshaped"],
        type="array",
        items={"type": "string"},
        description="One on each line: a preset such as dsl, or down=8Mbit,rtt=40ms.",
    ),
    "runs_per_cell": Param(10, type="integer", minimum=1, maximum=MOST_RUNS),
    "dataset": Param({}, type="object", description='Optional, such as {"label": "action"}'),
}


class CompileBackfillOperator(CompileWorkflowOperator):
    """Plans what the form asks for. All backfills share one period, so none repeats another."""

    def __init__(self, *, include: Path, **kwargs: Any) -> None:
        super().__init__(**{"workflow": "the form", "period": "all", **kwargs})
        self.include = include

    def make_plan(self, context: Context) -> "Plan":
        from netgent.pipeline.campaigns import plan_campaign

        form = _node({name: context["params"][name] for name in FORM}, "the form")
        campaign = read_campaign(form, BACKFILL, self.include / "campaigns")
        if any(len(versions) > 1 for versions in campaign.versions.values()):
            campaign = replace(campaign, dataset={"split": "version", **campaign.dataset})
        return plan_campaign(campaign, self.period)


def _node(value: object, name: str) -> Node:
    place = Path("the form")
    if isinstance(value, dict):
        return Node(place, 1, {key: _node(each, f"`{key}`") for key, each in value.items()}, name)
    if isinstance(value, list):
        return Node(place, 1, [_node(each, name) for each in value], name)
    return Node(place, 1, None if value is None else str(value), name)
