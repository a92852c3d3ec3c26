"""A page at one moment, as plain data."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from netgent.states.urls import without_values

T = TypeVar("T")

CONTROLS = frozenset(
    {"button", "link", "tab", "option", "checkbox", "radio", "dropdown", "control"}
    | {"field", "slider", "file"}
)
INERT = frozenset({"text", "heading", "image"})
CHROME = frozenset({"nav", "header", "footer", "aside"})
"""The regions that frame a site's pages and say little about any one of them."""


class Element(Struct, frozen=True, omit_defaults=True):
    id: int
    role: str
    path: str
    """Its place in the tree of all frames. An ancestor's path is a prefix of it."""
    frame: int = 0
    name: str = ""
    aliases: tuple[str, ...] = ()
    """Other names that a person sees: its placeholder, tooltip or text."""
    caption: str = ""
    """For a plain clickable box, the words before it, which name it if it is a list or a switch."""
    text: str = ""
    """The start of the text inside a container."""
    hints: str = ""
    """The words in its own markup: id, classes, input type and icon."""
    context: str = ""
    """The words in the ids and classes around it."""
    shape: str = ""
    """Its nearest ancestors' tags and classes, which the items of one list share."""
    region: str = ""
    form: str = ""
    """The path of its form."""
    tag: str = ""
    """For an input, its type."""
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    href: str = ""
    checked: bool | None = None
    expanded: bool | None = None
    range: tuple[float, float, float] | None = None
    """A slider's least, present and greatest value."""
    hidden: bool = False
    covered: bool = False
    disabled: bool = False
    current: bool = False
    filled: bool = False
    readonly: bool = False
    suggests: bool = False
    invalid: bool = False
    submits: bool = False
    pictured: bool = False
    within_control: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases) if self.name else ()

    @property
    def key(self) -> tuple[int, int]:
        return self.frame, self.id

    def holds(self, other: "Element") -> bool:
        return other.path.startswith(self.path)

    def shared_depth(self, other: "Element") -> int:
        """How many ancestors the two have in common."""
        mine, theirs = self.path.split(".")[:-1], other.path.split(".")[:-1]
        differing = (n for n, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b)
        return next(differing, min(len(mine), len(theirs)))

    def ancestry(self) -> set[str]:
        """The paths of all that holds it, its own included."""
        return {self.path[: n + 1] for n, sign in enumerate(self.path) if sign == "."}

    def ancestor(self, depth: int) -> str:
        return "".join(f"{part}." for part in self.path.split(".")[:-1][:depth])

    def __str__(self) -> str:
        name = self.name or self.text
        return f'{self.role} "{name[:60]}"' if name else f"{self.role} ({self.hints[:40]})"


class Player(Struct, frozen=True, omit_defaults=True):
    id: int
    frame: int = 0
    position_s: float = 0.0
    played_s: float = 0.0
    start_s: float = 0.0
    end_s: float | None = None
    paused: bool = True
    ended: bool = False
    seeking: bool = False
    advancing: bool = False
    muted: bool = False
    volume: float = 1.0
    fullscreen: bool = False
    native_controls: bool = False
    preview: bool = False
    own_camera: bool = False
    error: str = ""


class Page(Struct, frozen=True, omit_defaults=True):
    url: str
    title: str = ""
    text: str = ""
    hints: str = ""
    elements: tuple[Element, ...] = ()
    players: tuple[Player, ...] = ()
    document: str = ""
    """Differs for each document that the tab loads."""
    viewport: tuple[int, int] = (1280, 720)
    loaded: bool = True
    at_start: bool = False
    """No state has been entered yet."""
    selected: dict[str, Element] = {}
    """For each of the workflow's selectors, its first visible match."""

    @property
    def path(self) -> str:
        """The URL's path, with the route of an app that keeps it after `#`."""
        parts = urlsplit(self.url)
        route = parts.fragment.partition("?")[0]
        return parts.path + (f"#{route}" if route.startswith(("/", "!")) else "")

    def without_values(self) -> "Page":
        """Fit to be stored: no query values in any URL."""

        def bare(element: Element) -> Element:
            return replace(element, href=element.href and without_values(element.href))

        return replace(
            self,
            url=without_values(self.url),
            elements=tuple(map(bare, self.elements)),
            selected={selector: bare(element) for selector, element in self.selected.items()},
        )

    def with_role(self, *roles: str) -> list[Element]:
        def visible() -> list[Element]:
            return [e for e in self.elements if e.role in roles and not e.hidden]

        return list(memo(self, roles, visible))

    def element(self, key: tuple[int, int]) -> Element | None:
        listed = (*self.elements, *self.selected.values()) if self.selected else self.elements
        return next((e for e in listed if e.key == key and not e.hidden), None)

    @property
    def player(self) -> tuple[Player, Element] | None:
        """The content being shown: never a muted preview, and else the largest."""
        shown = {element.key: element for element in self.with_role("player")}
        pairs = [
            (p, e) for p in self.players if (e := shown.get((p.frame, p.id))) and not p.preview
        ]

        def prominence(pair: tuple[Player, Element]) -> tuple[bool, int, bool]:
            player, element = pair
            return not player.own_camera, element.box[2] * element.box[3], player.advancing

        return max(pairs, key=prominence, default=None)


class _Latest(threading.local):
    elements: tuple[Element, ...] = ()
    results: dict[Hashable, Any] = {}  # noqa: RUF012


_latest = _Latest()


def memo(page: Page, key: Hashable, compute: Callable[[], T]) -> T:
    """Keeps what was worked out from the elements that a thread last looked at."""
    if _latest.elements is not page.elements or not page.elements:
        _latest.elements, _latest.results = page.elements, {}
    results = _latest.results
    if key not in results:
        results[key] = compute()
    result: T = results[key]
    return result
