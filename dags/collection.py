"""An Airflow DAG for each campaign file: compile, synthesize, replay, repair, refill, publish."""

import logging
from pathlib import Path

from netgent.airflow.campaigns import campaign_dags


def report_drift(context, run):
    """Called for each run that drifts. Send it to your chat or pager from here."""
    logging.getLogger(__name__).warning("Drift in %s: %s", run.uri, run.reason)


dags = campaign_dags(Path(__file__).parents[1] / "include/campaigns", on_drift=report_drift)
