"""A rule made concrete for one look of an app: detectors and actions, all of it data."""

from msgspec import Struct

from netgent.states.matching import Purpose
from netgent.states.page import Element
from netgent.workflow.cues import Cue, Tagged, Target
from netgent.workflow.steps import If, Repeat, Step
from netgent.workflow.values import digest, rewrite


class Locator(Struct, frozen=True, omit_defaults=True):
    """Finds again the element that synthesis chose for `target`."""

    role: str
    target: Target
    purpose: Purpose
    name: str | None = None
    """The name that it must have. None where names vary, as in a list or with a parameter."""
    least_fit: int = 0
    """Without a name: how well it must fit the target's label."""
    hints: str = ""
    """For an element with no name, the words that its markup must have."""
    shape: str = ""
    """For an item, the shape of its list."""
    region: str = ""
    """Settles a tie."""


class Likeness(Struct, frozen=True, omit_defaults=True):
    """The element as synthesis saw it, by which a repair knows it again."""

    element: Element
    neighbours: tuple[str, ...] = ()
    """The names of other controls of that page: none of these can be it, renamed."""


class Action(Struct, frozen=True, omit_defaults=True):
    step: Step
    locator: Locator | None = None
    via: "tuple[Action, ...]" = ()
    """What brings the target into view if it is not there, such as opening its menu."""
    body: "tuple[Action, ...]" = ()
    otherwise: "tuple[Action, ...]" = ()
    likeness: Likeness | None = None


class Holds(Tagged, frozen=True):
    cue: Cue


class Present(Tagged, frozen=True):
    """Any one of these is on the page, and not under a dialog."""

    locators: tuple[Locator, ...]
    entry: bool = False
    """These are the first action's own."""


class Absent(Tagged, frozen=True):
    locator: Locator


class Elsewhere(Tagged, frozen=True):
    """The page's path is not this one."""

    path: str


Detector = Holds | Present | Absent | Elsewhere


class ConcreteState(Struct, frozen=True, omit_defaults=True):
    detectors: tuple[Detector, ...]
    actions: tuple[Action, ...]
    """One for each step of the rule."""
    path: str = ""
    """The path of the page on which it was made."""

    @property
    def id(self) -> str:
        """Two repairs that would do the same are one revision, whatever else each saw."""
        return digest(rewrite(Likeness, lambda _: None, (self.detectors, self.actions)))[:16]


def abstract(step: Step) -> Action:
    """An action that knows no page yet."""
    body = step.steps if isinstance(step, If | Repeat) else ()
    otherwise = step.otherwise if isinstance(step, If) else ()
    return Action(step, body=tuple(map(abstract, body)), otherwise=tuple(map(abstract, otherwise)))
