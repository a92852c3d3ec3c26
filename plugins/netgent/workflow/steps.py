"""What a sentence says to do. Text may hold `{{parameters}}`, which a run fills in."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from netgent.workflow.cues import Cue, Tagged, Target

BLANK_PAGE = "about:blank"
"""The one address off the web that a step may go to. It ends a site's traffic."""


class Amount(Struct, frozen=True, omit_defaults=True):
    """`value`, times a parameter if one is named."""

    value: float
    times: str = "1"
    most: float | None = None
    """If set, each use draws an amount from `value` up to this."""

    def __float__(self) -> float:
        return (self.most or self.value) * float(self.times)


class Navigate(Tagged, frozen=True):
    url: str


class Travel(Tagged, frozen=True):
    way: Literal[
        "back",
        "forward",
        "reload",
        "newest_tab",
        "previous_tab",
        "first_tab",
        "close_tab",
        "open_tab",
    ]


class Click(Tagged, frozen=True):
    target: Target
    how: Literal["click", "double", "right", "hover", "download", "new_tab"] = "click"


class Type(Tagged, frozen=True):
    text: str
    target: Target
    append: bool = False
    """Whether what the field holds is kept."""


class Press(Tagged, frozen=True):
    keys: str
    target: Target | None = None


class Submit(Tagged, frozen=True):
    """Send the form that was last filled in, unless it has sent itself."""

    search: bool = False
    """A search box may show its results as one types, with nothing to send."""


class Choose(Tagged, frozen=True):
    """Give a control a value: a list's option, a field's text or a slider's number."""

    option: Target
    target: Target | None = None


class Tick(Tagged, frozen=True):
    target: Target
    on: bool = True


class Upload(Tagged, frozen=True):
    file: str
    target: Target


class Scroll(Tagged, frozen=True):
    direction: Literal["down", "up", "left", "right"] = "down"
    amount: Amount = Amount(1)
    unit: Literal["screens", "pixels", "fraction", "seconds", "endless"] = "screens"
    """`endless` is to the bottom, again and again until no more is loaded."""
    target: Target | None = None
    """The thing to bring into view, in place of an amount."""
    panel: Target | None = None
    """The part of the page that is scrolled, if it is not the whole."""


class Slide(Tagged, frozen=True):
    target: Target
    amount: Amount
    unit: Literal["fraction", "seconds", "value"]
    relative: bool = False
    from_end: bool = False


class Media(Tagged, frozen=True):
    command: Literal["play", "pause", "mute", "unmute", "fullscreen", "windowed"]


class Watch(Tagged, frozen=True):
    seconds: Amount | None = None
    """How far the media must advance; None is to its end."""


class Wait(Tagged, frozen=True):
    seconds: Amount


class Expect(Tagged, frozen=True):
    cue: Cue
    patient: bool = False
    """Whether to wait up to the run's deadline, not just the workflow's patience."""
    seconds: Amount | None = None


class Answer(Tagged, frozen=True):
    """Answer the browser's dialog, or else the page's own, through `target`."""

    accept: bool
    target: Target
    text: str = ""


class Extract(Tagged, frozen=True):
    subject: Target
    pages: Amount | None = None
    """Over at most this many pages, following the link to the next."""
    most: Amount | None = None
    """Only this many rows."""
    fields: tuple[str, ...] = ()
    """The parts of each item to read, such as its author."""
    name: str = ""


class Downloaded(Tagged, frozen=True):
    """Wait until a download has come in whole."""


class Screenshot(Tagged, frozen=True):
    pass


class Custom(Tagged, frozen=True):
    """The user's own action of this name."""

    name: str
    arguments: tuple[str, ...] = ()


class Repeat(Tagged, frozen=True):
    steps: "tuple[Step, ...]"
    times: Amount | None = None
    seconds: Amount | None = None
    until: Cue | None = None


class If(Tagged, frozen=True):
    cue: Cue
    steps: "tuple[Step, ...]"
    otherwise: "tuple[Step, ...]" = ()
    whenever: bool = False


class Stop(Tagged, frozen=True):
    failure: str | None = None


class Avoid(Tagged, frozen=True):
    """ "Do not click ...". The compiler hands it on to the steps around it."""

    names: tuple[str, ...] = ()


class Again(Tagged, frozen=True):
    """ "Repeat steps 2 to 4". The compiler puts those sentences' steps into `loop`."""

    loop: Repeat
    first: int = 1
    """Counted from 1, or back from -1."""
    last: int | None = None
    """The number that the sentence before this one must have."""


class Goal(Tagged, frozen=True):
    """A sentence that the grammar could not read, left for a model."""

    text: str


Step = (
    Navigate
    | Travel
    | Click
    | Type
    | Press
    | Submit
    | Choose
    | Tick
    | Upload
    | Scroll
    | Slide
    | Media
    | Watch
    | Wait
    | Expect
    | Answer
    | Extract
    | Downloaded
    | Screenshot
    | Custom
    | Repeat
    | If
    | Stop
    | Avoid
    | Again
    | Goal
)


def target_of(step: Step) -> Target | None:
    """The thing that must be found on the page before a step can begin."""
    if isinstance(step, Choose):
        return replace(step.option, scope=step.target)
    if isinstance(step, Scroll):
        return step.target or step.panel
    if isinstance(step, Extract):
        return step.subject
    target: Target | None = getattr(step, "target", None)
    return target


Body = tuple[Step, ...]
