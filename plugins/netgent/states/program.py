"""An NFA with its concrete states, frozen and named by its hash."""

from msgspec import Struct

from netgent.states.concrete import ConcreteState
from netgent.states.page import Page
from netgent.workflow.nfa import Nfa
from netgent.workflow.values import digest

FORMAT = 1


class Program(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    nfa: Nfa
    variants: dict[str, tuple[ConcreteState, ...]]
    """By state name, preferred first. A state that synthesis has not met has none."""
    provisional: tuple[str, ...] = ()
    """The revisions through which no run has completed yet."""

    @property
    def hash(self) -> str:
        return digest(self)[:32]


class Drift(Struct, frozen=True, kw_only=True):
    """Where a replay drifted, kept for the next synthesis."""

    format: int = FORMAT
    run_id: str
    path: tuple[str, ...]
    state: str | None
    step: int | None
    params: dict[str, str]
    page: Page
