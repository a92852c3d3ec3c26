"""The operators from a workflow or campaign file to published traces."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airflow.sdk import Context, conf
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from netgent.airflow.assets import TRACES
from netgent.airflow.base import NetgentOperator, PlanOperator
from netgent.airflow.connections import with_secrets
from netgent.campaigns.file import Lane
from netgent.errors import InputError, NetgentError
from netgent.network.conditions import parse_condition
from netgent.settings import Settings
from netgent.states.run import Outcome

if TYPE_CHECKING:
    from netgent.campaigns.plan import Plan
    from netgent.pipeline.jobs import RunReport
    from netgent.pipeline.rounds import Round

OnDrift = Callable[[Context, "RunReport"], None]
_MAY_PASS = (Outcome.UNREACHABLE, Outcome.TIMED_OUT, Outcome.CRASHED)


class CompileWorkflowOperator(NetgentOperator):
    """Checks a workflow or campaign file, and returns the URI of its plan for this DAG run."""

    template_fields: Sequence[str] = (
        *("workflow", "workflow_params", "app_version", "runs", "condition", "period"),
    )

    def __init__(
        self,
        *,
        workflow: str | Path,
        workflow_params: Mapping[str, str] | None = None,
        app_version: str | None = None,
        runs: int | str | None = None,
        condition: str | None = None,
        period: str = "{{ dag.dag_id }}-{{ run_id }}",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.workflow = str(workflow)
        self.workflow_params = workflow_params
        self.app_version = app_version
        self.runs = runs
        self.condition = condition
        self.period = period

    def make_plan(self, context: Context) -> "Plan":
        from netgent.pipeline.campaigns import Overrides, plan_file

        if self.runs is not None and not (str(self.runs).isdecimal() and int(self.runs)):
            raise InputError(f'runs should be a whole number from 1, not "{self.runs}".')
        overrides = Overrides(
            params={name: str(value) for name, value in (self.workflow_params or {}).items()},
            app_version=self.app_version,
            runs=int(self.runs) if self.runs else None,
            condition=parse_condition(self.condition) if self.condition else None,
        )
        return plan_file(Path(self.workflow), overrides, self.period)

    def run(self, context: Context, settings: Settings) -> str:
        from netgent.pipeline.ledger import Ledger
        from netgent.traces.store import open_store

        ledger = Ledger(open_store(settings.store), self.make_plan(context))
        for line in (*ledger.plan.problems, *ledger.plan.warnings):
            self.log.warning("%s", line)
        self.report_key = ledger.page_key
        return ledger.save_plan()


class _RoundOperator(PlanOperator):
    def __init__(self, *, lane: Lane | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.lane = lane

    def round(self, settings: Settings) -> "Round":
        from netgent.pipeline.rounds import Round

        ledger = self.ledger(settings)
        settings = with_secrets(settings, ledger.plan.apps)
        return Round(ledger, settings, lambda line: self.log.info("%s", line), self.lane)


class SynthesizeStatesOperator(_RoundOperator):
    """Makes or repairs the plan's programs, and returns their URIs."""

    def __init__(self, *, only_if_needed: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.only_if_needed = only_if_needed

    def run(self, context: Context, settings: Settings) -> list[str]:
        from netgent.pipeline.vacancies import raise_bad_input

        round_, loop = self.round(settings), context.get("loop")
        syntheses = round_.prepare(loop.index if loop else 1, always=not self.only_if_needed)
        raise_bad_input(round_.ledger, round_.targets())
        if failed := [synthesis for synthesis in syntheses if not synthesis.ok]:
            # In a loop, the next round is the retry, and the others need not wait for it.
            retry = not loop and all(synthesis.outcome in _MAY_PASS for synthesis in failed)
            reasons = "\n".join(f"{each.outcome}: {each.reason}" for each in failed)
            raise (NetgentError if retry else AirflowFailException)(reasons)
        return [synthesis.program for synthesis in syntheses if synthesis.program]


class PlanBatchesOperator(_RoundOperator):
    """Returns the URIs of batches of the missing runs, for `ReplayOperator` to map over."""

    def run(self, context: Context, settings: Settings) -> list[str]:
        round_ = self.round(settings)
        most = conf.getint("core", "max_map_length", fallback=1024)
        batches = round_.ledger.plan.batches(round_.due(), most)
        return [round_.ledger.save_batch(batch) for batch in batches]


class ReplayOperator(_RoundOperator):
    """Makes the runs of one batch, or of the whole plan, and returns the valid traces' URIs.

    A retry makes only those that are missing. Given a batch, it leaves bad runs to the next
    round; given none, it fails unless every run is valid.
    """

    template_fields: Sequence[str] = ("plan", "batch")

    def __init__(
        self, *, batch: str | None = None, on_drift: OnDrift | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.batch = batch
        self.on_drift = on_drift

    def run(self, context: Context, settings: Settings) -> list[str]:
        from netgent.pipeline.campaigns import summarize_plan
        from netgent.pipeline.vacancies import raise_bad_input

        round_ = self.round(settings)
        ledger = round_.ledger
        slots = ledger.batch(self.batch) if self.batch else list(ledger.plan.slots())
        outcomes = []
        for slot in slots:
            if run := round_.fill(slot):
                outcomes += [] if run.valid else [run.outcome]
                if run.outcome is Outcome.DRIFTED:
                    self._tell_of_drift(context, run)
        raise_bad_input(ledger, {slot.cell.target.id: slot.cell.target for slot in slots}.values())
        if not self.batch and (shortfalls := summarize_plan(ledger).shortfalls):
            retry = outcomes and {*outcomes} <= {*_MAY_PASS, Outcome.COMPLETED}
            raise (NetgentError if retry else AirflowFailException)("\n".join(shortfalls))
        lasts = (ledger.record(slot).last for slot in slots)
        return [last.uri for last in lasts if last and last.valid and last.uri]

    def _tell_of_drift(self, context: Context, run: "RunReport") -> None:
        try:
            if self.on_drift:
                self.on_drift(context, run)
        except Exception:
            self.log.exception("on_drift failed. Collection goes on.")


class PublishTracesOperator(PlanOperator):
    """Writes the plan's summary and report, and tells subscribers of its valid traces."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"outlets": [TRACES], **kwargs})

    def run(self, context: Context, settings: Settings) -> str:
        from netgent.campaigns.tables import summary_text
        from netgent.pipeline.campaigns import publish

        summary, uri = publish(self.ledger(settings))
        self.log.info("\n%s", summary_text(summary))
        if not summary.traces:
            raise AirflowSkipException("There is no valid trace to publish.")
        context["outlet_events"][TRACES].extra = {"campaign": summary.campaign, "summary": uri}
        return uri


class CheckQuotaOperator(PlanOperator):
    """Fails if a cell is short, or a workflow was left out."""

    def run(self, context: Context, settings: Settings) -> None:
        from netgent.pipeline.campaigns import summarize_plan

        if shortfalls := summarize_plan(self.ledger(settings)).shortfalls:
            raise AirflowFailException("\n".join(shortfalls))
