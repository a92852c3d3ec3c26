"""What DAGs publish and subscribe to. An event's `extra` says where the new things are."""

from airflow.sdk import Asset

TRACES = Asset("netgent_traces", group="netgent")
FEATURES = Asset("netgent_features", group="netgent")
DATASETS = Asset("netgent_datasets", group="netgent")
MODELS = Asset("netgent_models", group="netgent")
