"""Makes flow tables of new traces, whenever some are published."""

from airflow.sdk import DAG, AssetTriggeredTimetable

from netgent.airflow.assets import TRACES
from netgent.airflow.names import FEATURES_DAG
from netgent.airflow.operators import ExtractFeaturesOperator
from netgent.airflow.rounds import DEFAULT_ARGS

with DAG(
    FEATURES_DAG,
    description=__doc__,
    schedule=AssetTriggeredTimetable(TRACES, batch_asset_events=False),
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    is_paused_upon_creation=False,
    tags={"netgent"},
):
    ExtractFeaturesOperator(task_id="extract_features")
