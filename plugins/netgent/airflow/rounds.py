"""The tasks that fill a plan's quota, which collection and backfill share."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from airflow.sdk import BaseOperator, TaskGroup, TriggerRule, task_group

from netgent.airflow.base import open_ledger
from netgent.airflow.collecting import (
    CheckQuotaOperator,
    OnDrift,
    PlanBatchesOperator,
    PublishTracesOperator,
    ReplayOperator,
    SynthesizeStatesOperator,
)
from netgent.airflow.connections import connected
from netgent.campaigns.file import Lane

DEFAULT_ARGS = {
    "owner": "netgent",
    "retries": 4,
    "retry_delay": timedelta(seconds=20),
    "retry_exponential_backoff": 2.0,
}


def fill_quota(
    compile_: BaseOperator,
    lanes: Sequence[Lane],
    rounds: int,
    *,
    on_drift: OnDrift | None = None,
) -> None:
    """Each lane loops on its own. A short cell fails the run, after the rest are published."""
    plan = compile_.output
    publish = PublishTracesOperator(task_id="publish", plan=plan, trigger_rule=TriggerRule.ALL_DONE)
    check = CheckQuotaOperator(
        task_id="check_quota", plan=plan, trigger_rule=TriggerRule.NONE_FAILED
    )
    for lane in lanes:
        _lane_loop(compile_, lane, rounds, on_drift) >> publish
    publish >> check


def _lane_loop(
    compile_: BaseOperator, lane: Lane, rounds: int, on_drift: OnDrift | None
) -> TaskGroup:
    plan, plan_task_id = compile_.output, compile_.task_id
    place: dict[str, Any] = {"pool": lane.pool, **({"queue": lane.queue} if lane.queue else {})}

    @task_group(group_id=lane.name.replace(".", "_"))
    def round_() -> None:
        synthesize = SynthesizeStatesOperator(
            task_id="synthesize", plan=plan, lane=lane, only_if_needed=True, **place
        )
        batches = PlanBatchesOperator(
            task_id="plan_batches", plan=plan, lane=lane, trigger_rule=TriggerRule.ALL_DONE
        )
        synthesize >> batches
        ReplayOperator.partial(task_id="replay", plan=plan, on_drift=on_drift, **place).expand(
            batch=batches.output
        )

    def nothing_left(ti: Any, loop: Any) -> bool:
        """Another round repairs what drifted and refills what is missing."""
        from netgent.pipeline.vacancies import vacancies

        with connected(store_only=True) as settings:
            ledger = open_ledger(ti.xcom_pull(plan_task_id), settings)
            return loop.index >= min(rounds, ledger.plan.rounds) or not vacancies(ledger, lane)

    loop = round_.loop(max_iterations=rounds, until=nothing_left)
    for gate in loop.get_leaves():
        gate.trigger_rule = TriggerRule.ALL_DONE
    return loop
