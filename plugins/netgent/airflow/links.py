"""The button on a task that opens its report."""

from typing import TYPE_CHECKING
from urllib.parse import quote

from airflow.sdk import BaseOperator, BaseOperatorLink, conf

if TYPE_CHECKING:
    from airflow.sdk.types import TaskInstanceKey

PREFIX = "/netgent"


class ReportLink(BaseOperatorLink):
    name = "Report"

    def get_link(self, operator: BaseOperator, *, ti_key: "TaskInstanceKey") -> str:
        key = getattr(operator, "report_key", None)
        base_url = (conf.get("api", "base_url", fallback=None) or "").rstrip("/")
        return f"{base_url}{PREFIX}/pages/{quote(key)}" if key else ""
