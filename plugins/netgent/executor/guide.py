"""What the loop asks on a miss. Synthesis answers; replay has nobody to ask."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Protocol

from netgent.executor.run import Run
from netgent.states.concrete import Action, ConcreteState
from netgent.states.page import Element, Page
from netgent.workflow.nfa import Rule

Perform = Callable[[Action], Action]


class Stage(IntEnum):
    """How long the page has had to show what is wanted."""

    QUIET = 1
    IDLE = 2
    SETTLED = 3


def stage_of(run: Run) -> Stage | None:
    return Stage.IDLE if run.quiet(1.0) else Stage.QUIET if run.quiet(0.25) else None


class Guide(Protocol):
    decides_all: bool
    """Whether it chooses among all states, even where one rule's words fit the page."""

    def propose(
        self, rules: Sequence[Rule], run: Run, stage: Stage, perform: Perform
    ) -> tuple[Rule, ConcreteState] | None:
        """A draft of whichever of `rules` holds on the page as last seen."""

    def ground(self, action: Action, run: Run, stage: Stage, perform: Perform) -> Action | None:
        """The action with a locator that works on the page, or with the way to reach one."""

    def acquainted(self, action: Action, element: Element, run: Run) -> Action:
        """An action that only a selector ties to `element`, with what a repair needs of it."""

    def pursue(self, action: Action, run: Run, perform: Perform) -> Action:
        """Carries out a step that only a model can read, and returns what was done."""

    def visited(
        self, rule: Rule, entered: ConcreteState, done: ConcreteState, page: Page, run: Run
    ) -> ConcreteState:
        """Takes `entered` as it was really carried out from `page`, and returns what is kept."""
