"""Collects what is missing across the versions of an app, and shows which states changed."""

from pathlib import Path

from airflow.sdk import DAG

from netgent.airflow.backfill import FORM, CompileBackfillOperator
from netgent.airflow.names import BACKFILL_DAG
from netgent.airflow.rounds import DEFAULT_ARGS, fill_quota
from netgent.campaigns.file import lanes_of

with DAG(
    BACKFILL_DAG,
    description=__doc__,
    params=FORM,
    max_active_runs=1,
    max_active_tasks=1024,
    default_args=DEFAULT_ARGS,
    is_paused_upon_creation=False,
    tags={"netgent"},
):
    plan = CompileBackfillOperator(task_id="compile", include=Path(__file__).parents[1] / "include")
    fill_quota(plan, lanes_of(pools={}, queues={}), rounds=4)
