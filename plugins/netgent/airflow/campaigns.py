"""A DAG for each campaign file."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from airflow.sdk import DAG, BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException
from croniter import croniter

from netgent.airflow.collecting import CompileWorkflowOperator, OnDrift
from netgent.airflow.names import campaign_dag_id
from netgent.airflow.rounds import DEFAULT_ARGS, fill_quota
from netgent.campaigns.file import Campaign, campaign_files, load_campaign
from netgent.errors import InputError

START = datetime(2025, 1, 1, tzinfo=UTC)


def campaign_dags(folder: Path, on_drift: OnDrift | None = None) -> list[DAG]:
    """A file that cannot be read gets a DAG that only fails, since raising would lose them all."""
    dags: dict[str, DAG] = {}
    for path in campaign_files(folder):
        try:
            campaign = load_campaign(path)
            if campaign.name in dags:
                raise campaign.error(
                    "name", f'"{campaign.name}" names another campaign. Rename it.'
                )
            dags[campaign.name] = _collection(path, campaign, on_drift)
        except InputError as error:
            broken = _broken(path, error)
            dags[broken.dag_id] = broken
    return list(dags.values())


def _collection(path: Path, campaign: Campaign, on_drift: OnDrift | None) -> DAG:
    with DAG(
        campaign_dag_id(campaign.name),
        description=f"Fills the quota of {path.name}",
        schedule=_schedule(campaign),
        start_date=START,
        # A trace bears the time at which it was captured, so a missed day cannot be made up.
        catchup=False,
        max_active_runs=1,
        max_active_tasks=1024,
        default_args=DEFAULT_ARGS,
        tags={"netgent", "collection"},
    ) as dag:
        compile_ = CompileWorkflowOperator(task_id="compile", workflow=path, period="{{ run_id }}")
        fill_quota(compile_, campaign.lanes, 1 + campaign.refills, on_drift=on_drift)
    return dag


def _schedule(campaign: Campaign) -> str | None:
    written = (campaign.schedule or "none").lower()
    if written in ("none", "manual"):
        return None
    for schedule in (written, f"@{written}"):
        if schedule in ("@once", "@quarterly") or croniter.is_valid(schedule):
            return schedule
    raise campaign.error(
        "schedule", f'"{campaign.schedule}" is no schedule. Write "@daily", or cron as "0 6 * * *".'
    )


class _FailOperator(BaseOperator):
    def __init__(self, *, message: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.message = message

    def execute(self, context: Context) -> None:
        raise AirflowFailException(self.message)


def _broken(path: Path, error: InputError) -> DAG:
    with DAG(
        "netgent_broken_" + re.sub(r"[^\w-]", "_", path.name[:200]),
        description=str(error)[:1000],
        schedule="@daily",
        start_date=START,
        catchup=False,
        is_paused_upon_creation=False,
        tags={"netgent", "broken"},
    ) as dag:
        _FailOperator(task_id="fix_the_file", message=str(error))
    return dag
