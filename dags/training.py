"""Builds a campaign's dataset and trains a baseline on it, whenever it has new features."""

from airflow.sdk import DAG, AssetTriggeredTimetable, Param

from netgent.airflow.assets import FEATURES
from netgent.airflow.names import TRAINING_DAG
from netgent.airflow.operators import BuildDatasetOperator, TrainModelOperator
from netgent.airflow.rounds import DEFAULT_ARGS

with DAG(
    TRAINING_DAG,
    description=__doc__,
    schedule=AssetTriggeredTimetable(FEATURES, batch_asset_events=False),
    params={"recipe": Param({}, type="object", description='Such as {"label": "condition"}')},
    render_template_as_native_obj=True,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    is_paused_upon_creation=False,
    tags={"netgent"},
):
    dataset = BuildDatasetOperator(task_id="build_dataset", recipe="{{ params.recipe }}")
    TrainModelOperator(task_id="train_model", dataset=dataset.output)
