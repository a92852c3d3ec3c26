"""What Airflow learns of this package through its entry point."""

from typing import Any


def provider_info() -> dict[str, Any]:
    return {
        "package-name": "netgent",
        "name": "NetGent",
        "description": "Plain-language browser workflows to labelled packet traces",
        "extra-links": ["netgent.airflow.links.ReportLink"],
    }
