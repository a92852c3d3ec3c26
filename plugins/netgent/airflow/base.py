"""What every NetGent operator does around its own work."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException

from netgent.airflow.links import ReportLink
from netgent.errors import InputError
from netgent.settings import Settings

if TYPE_CHECKING:
    from netgent.pipeline.ledger import Ledger


class NetgentOperator(BaseOperator):
    """The pipeline is imported inside `run`, because Airflow parses DAG files all day."""

    operator_extra_links = (ReportLink(),)
    ui_color = "#d5ecf4"
    report_key: str | None = None
    _running = False

    def run(self, context: Context, settings: Settings) -> Any:
        raise NotImplementedError

    def execute(self, context: Context) -> Any:
        from netgent.airflow.connections import connected

        self._running = True
        try:
            with connected() as settings:
                return self.run(context, settings)
        except InputError as error:
            raise AirflowFailException(str(error)) from None
        finally:
            self._running = False

    def on_kill(self) -> None:
        """Airflow calls this from its signal handler, so raising unwinds browser and capture."""
        if self._running:
            self._running = False
            raise SystemExit("The task was told to stop.")


class PlanOperator(NetgentOperator):
    """Works on the plan whose URI `CompileWorkflowOperator` returned."""

    template_fields: Sequence[str] = ("plan",)

    def __init__(self, *, plan: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plan = plan

    def ledger(self, settings: Settings) -> "Ledger":
        ledger = open_ledger(self.plan, settings)
        self.report_key = ledger.page_key
        return ledger


def open_ledger(plan_uri: str | None, settings: Settings) -> "Ledger":
    from netgent.pipeline.ledger import Ledger
    from netgent.traces.store import open_store

    if not plan_uri:
        raise AirflowFailException("There is no plan. See the log of the task that compiles it.")
    return Ledger.open(open_store(settings.store), plan_uri)
