"""The ids of the DAGs, for those who make them and those who start them."""

BACKFILL_DAG = "netgent_backfill"
FEATURES_DAG = "netgent_features"
TRAINING_DAG = "netgent_training"


def campaign_dag_id(name: str) -> str:
    return f"netgent_collect_{name}"
