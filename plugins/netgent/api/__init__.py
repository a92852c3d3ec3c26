"""NetGent for notebooks and scripts."""

from netgent.api.project import NetGent
from netgent.api.workflows import State, Workflow, action, detector
from netgent.datasets.recipe import Recipe
from netgent.errors import InputError, NetgentError
from netgent.states.page import Page
from netgent.traces.catalog import Selection

__all__ = [
    "InputError",
    "NetGent",
    "NetgentError",
    "Page",
    "Recipe",
    "Selection",
    "State",
    "Workflow",
    "action",
    "detector",
]
