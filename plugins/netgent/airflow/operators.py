"""NetGent's operators. They pass each other URIs, never contents."""

from netgent.airflow.collecting import (
    CheckQuotaOperator,
    CompileWorkflowOperator,
    PlanBatchesOperator,
    PublishTracesOperator,
    ReplayOperator,
    SynthesizeStatesOperator,
)
from netgent.airflow.learning import (
    BuildDatasetOperator,
    ExtractFeaturesOperator,
    TrainModelOperator,
)

__all__ = [
    "BuildDatasetOperator",
    "CheckQuotaOperator",
    "CompileWorkflowOperator",
    "ExtractFeaturesOperator",
    "PlanBatchesOperator",
    "PublishTracesOperator",
    "ReplayOperator",
    "SynthesizeStatesOperator",
    "TrainModelOperator",
]
