"""What a sentence says of a page: the things on it, and the cues that a rule waits for."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr


class Target(Struct, frozen=True, omit_defaults=True):
    """A thing on a page, as a sentence describes it."""

    phrase: str
    """The words as written. A control of exactly this name wins, however the rest was read."""
    label: str = ""
    kind: str = ""
    """One of the lexicon's kinds, such as `button` or `dialog`."""
    noun: str = ""
    """What the thing is or acts on, which its name need not repeat: "profile", "cookies"."""
    quoted: bool = False
    nth: int | None = None
    """From 1; -1 is the last, and 0 is one drawn by the run's seed."""
    scope: "Target | None" = None
    """The thing that this one is in or beside."""
    place: str = ""
    others: tuple[str, ...] = ()
    """Names that will do as well: "the email or username field"."""
    starts: str = ""
    ends: str = ""
    """How its name starts and ends."""
    every: bool = False
    guessed: bool = False
    """The sentence named no such thing, so the page's only one of its kind will do."""
    selector: str = ""
    """`css: ...` or `xpath: ...`. While it matches, it settles which element is meant."""
    number: str = ""
    """A parameter that gives `nth`, once it is filled in."""
    among: int = 0
    """If set, it is drawn from only this many, at the head of its list."""
    unlike: tuple[str, ...] = ()
    """Names that it must not have, and marks such as "sponsored" that its row must not."""

    def __post_init__(self) -> None:
        if self.number.isdecimal():
            force_setattr(self, "nth", int(self.number))
            force_setattr(self, "number", "")


class Tagged(
    Struct, frozen=True, omit_defaults=True, tag_field="type", tag=lambda name: str(name).lower()
):
    pass


class Says(Tagged, frozen=True):
    text: str
    where: Literal["page", "title", "title_start", "url", "url_start", "url_end", "path_start"] = (
        "page"
    )


class Shown(Tagged, frozen=True):
    target: Target
    status: str = ""
    """One of the lexicon's statuses, such as `checked` or `playing`."""


class Reported(Tagged, frozen=True):
    """The page tells of something done: "the page was published"."""

    deed: str


class Moment(Tagged, frozen=True):
    moment: Literal["start", "loaded", "signed_in", "in_call"]


class Selected(Tagged, frozen=True):
    """Something visible matches this selector."""

    selector: str


class Detected(Tagged, frozen=True):
    """The user's own detector of this name holds."""

    name: str
    arguments: tuple[str, ...] = ()


class Not(Tagged, frozen=True):
    cue: "Cue"


class All(Tagged, frozen=True):
    cues: "tuple[Cue, ...]"


class Either(Tagged, frozen=True):
    cues: "tuple[Cue, ...]"


class Question(Tagged, frozen=True):
    """A cue that the grammar could not read, left for a model."""

    text: str


Cue = Says | Shown | Reported | Moment | Selected | Detected | Not | All | Either | Question
