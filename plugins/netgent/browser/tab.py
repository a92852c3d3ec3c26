"""The tab that a run is in, and what can be seen there."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from playwright.sync_api import BrowserContext, Dialog, Download, Error, Frame
from playwright.sync_api import Page as LivePage

from netgent.browser.traffic import Traffic
from netgent.states.page import Element, Page, Player
from netgent.states.run import QoeSample

COMMAND = '([name, argument]) => document[Symbol.for("netgent")]?.[name](argument)'
NATIVE_DIALOG = -1
"""The id of the element that stands for one of the browser's own dialogs."""
_MOST_FRAMES = 30
_SCRIPTS = (
    "describe",
    "switches",
    "media",
    "calls",
    "activity",
    "snapshot",
    "commands",
    "selectors",
    "support",
)


@cache
def _page_script() -> str:
    folder = Path(__file__).with_name("page")
    source = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    return f'(() => {{ if (Symbol.for("netgent") in document) return;\n{source}}})();'


class BrowserGoneError(Exception):
    """The browser or its page crashed, or was killed."""


BROWSER_ERRORS = (BrowserGoneError, Error)


class _Content(Struct):
    title: str
    text: str
    hints: str
    elements: tuple[Element, ...]
    oversized: bool


class _Report(Struct):
    content: _Content | None
    url: str
    document: str
    ready: str
    still_s: float
    reacted: bool
    rejected: str
    pressed: bool
    missed: bool
    grew: bool
    media: tuple[Player, ...]
    samples: tuple[QoeSample, ...]


class Sight(Struct, frozen=True):
    page: Page
    parsed: bool = False
    still_s: float = 0.0
    reacted: bool = False
    """Whether the page changed after the last click or key."""
    grew: bool = False
    """Something was added later, to a part that has not yet shown itself to grow unprompted."""
    pressed: bool = False
    missed: bool = False
    """The last click landed beside its target."""
    rejected: str = ""
    """Why the browser would not send a form."""
    oversized: bool = False


@dataclass(frozen=True)
class Prompt:
    """A dialog of the browser's own. It halts the page, so it is answered as it opens."""

    kind: str
    message: str
    accepted: bool
    foreseen: bool


class Tab:
    def __init__(
        self,
        context: BrowserContext,
        version: str,
        viewport: tuple[int, int],
        kill: Callable[[], None],
    ) -> None:
        self.version = version
        self.kill = kill
        """Ends the browser at once. Any thread may call it."""
        self.traffic = Traffic(context)
        self.qoe: list[QoeSample] = []
        self.downloads: list[Download] = []
        self.prompts: list[Prompt] = []
        self.answer: Callable[[], tuple[bool, str] | None] = lambda: None
        """Whether to accept the next dialog, and with what text."""
        self.context = context
        self._viewport = viewport
        self._tabs: list[LivePage] = []
        self._frames: dict[Frame, int] = {}
        self._holders: dict[Frame, int] = {}
        self._contents: dict[Frame, tuple[str, _Content]] = {}
        self._decoder = msgspec.json.Decoder(_Report)
        self._document = ""
        self._crashed = False
        context.add_init_script(_page_script())
        context.on("page", self._opened)
        context.on("dialog", self._asked)
        context.new_page()

    @property
    def live(self) -> LivePage:
        self._tabs = [tab for tab in self._tabs if not tab.is_closed()]
        if self._crashed or not self._tabs:
            raise BrowserGoneError
        return self._tabs[-1]

    def _opened(self, tab: LivePage) -> None:
        self._tabs.append(tab)
        tab.on("crash", lambda _: setattr(self, "_crashed", True))
        tab.on("download", lambda download: self.downloads.append(download))

    def _asked(self, dialog: Dialog) -> None:
        answer = self.answer() if dialog.type != "beforeunload" else None
        needs_choice = dialog.type in ("confirm", "prompt")
        accept, text = answer or (not needs_choice, "")
        if dialog.type != "beforeunload":
            self.prompts.append(Prompt(dialog.type, dialog.message, accept, answer is not None))
        with suppress(Error):
            dialog.accept(text or dialog.default_value) if accept else dialog.dismiss()

    def switch(self, way: str) -> bool:
        tabs = self.context.pages
        before = max(tabs.index(self.live) - 1, 0)
        if way == "newest_tab" and len(tabs) < 2:
            return False
        # Closing a tab has already led back, so that is no failure.
        chosen = tabs[{"newest_tab": -1, "first_tab": 0, "previous_tab": before}[way]]
        self._tabs = [*(tab for tab in self._tabs if tab is not chosen), chosen]
        chosen.bring_to_front()
        return True

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Ignores the errors of a page that is being replaced, but not of a browser that died."""
        try:
            yield
        except Error as error:
            browser = self.context.browser
            # Once the driver has died, nothing tells Playwright that the browser has too.
            died = "crashed" in error.message or "Playwright connection closed" in error.message
            if died or not (browser and browser.is_connected()):
                raise BrowserGoneError from error
            _ = self.live

    def pause(self, seconds: float) -> None:
        with self.surviving():
            self.live.wait_for_timeout(seconds * 1e3)

    def frame(self, number: int) -> Frame:
        return next(frame for frame, known in self._frames.items() if known == number)

    def frame_url(self, number: int) -> str:
        """A blank frame belongs to the site that made it."""
        frame = self.frame(number)
        while frame.url.startswith("about:") and frame.parent_frame:
            frame = frame.parent_frame
        return frame.url

    def is_focused(self, element: Element | None) -> bool:
        return bool(element and self.command("focused", element.id, element.frame))

    def command(self, name: str, argument: object = None, frame: int | None = None) -> Any:
        with self.surviving():
            where = self.live.main_frame if frame is None else self.frame(frame)
            return where.evaluate(COMMAND, [name, argument])
        return None

    def observe(self, *, hidden: bool = False, final: bool = False) -> Sight:
        found = list(self._read(self.live.main_frame, None, {"withHidden": hidden, "final": final}))
        if not found:
            return Sight(Page(self.live.url, loaded=False))
        top, content = found[0][:2]
        if top.document != self._document:
            self._document = top.document
            self.traffic.forget_before_document()
            self._contents = {f: c for f, c in self._contents.items() if not f.is_detached()}
        elements = [element for *_, placed in found for element in placed]
        texts = [content.text for _, content, *_ in found]
        for prompt in self.prompts[-1:]:
            kind = f"{prompt.kind} confirmation browser"
            elements.append(Element(NATIVE_DIALOG, "dialog", "-.", name=prompt.message, hints=kind))
            texts.append(prompt.message)
        reports = [report for report, *_ in found]
        page = Page(
            url=top.url,
            title=content.title,
            text=" ".join(texts),
            hints=content.hints,
            # The same tuple for an unchanged page lets its index be used again.
            elements=tuple(own if len(elements) == len(own := found[0][3]) else elements),
            players=tuple(replace(p, frame=n) for report, _, n, _ in found for p in report.media),
            document=top.document,
            viewport=self._viewport,
            loaded=top.ready == "complete",
        )
        return Sight(
            page,
            parsed=top.ready != "loading",
            still_s=min(report.still_s for report in reports),
            reacted=any(report.reacted for report in reports),
            grew=any(report.grew for report in reports),
            missed=any(report.missed for report in reports),
            pressed=any(report.pressed for report in reports),
            rejected=next((report.rejected for report in reports if report.rejected), ""),
            oversized=content.oversized,
        )

    def _read(
        self, frame: Frame, holder: Element | None, options: dict[str, bool]
    ) -> Iterator[tuple[_Report, _Content, int, Sequence[Element]]]:
        number = self._frames.setdefault(frame, len(self._frames))
        known, content = self._contents.get(frame, ("", None))
        if not (text := self.command("observe", {"known": known, **options}, number)):
            # A tab opened blank keeps its window for its first page, which skips init scripts.
            with self.surviving():
                frame.evaluate(_page_script())
            return
        report = self._decoder.decode(text)
        content = report.content or content
        assert content
        self._contents[frame] = (report.document, content)
        self.qoe += report.samples
        placed: Sequence[Element] = content.elements
        if holder or number:
            placed = [_placed(element, number, holder) for element in placed]
        yield report, content, number, placed
        holders = {element.id: element for element in placed if element.role == "frame"}
        # A frame that loads lazily has no document yet, and asking it would wait for ever.
        children = [child for child in frame.child_frames if child.url and not child.is_detached()]
        for child in children[:_MOST_FRAMES] if holders else ():
            inner = holders.get(self._holder_id(child))
            if inner and inner.box[2] > 4 and inner.box[3] > 4:
                yield from self._read(child, inner, options)

    def _holder_id(self, frame: Frame) -> int:
        if frame not in self._holders:
            with self.surviving():
                script = 'node => document[Symbol.for("netgent")].idOf(node)'
                self._holders[frame] = frame.frame_element().evaluate(script)
        return self._holders.get(frame, 0)

    def screenshot(self, secrets: Sequence[str]) -> bytes | None:
        """With every field and text that shows a secret left blank."""
        with self.surviving():
            frames = [frame for frame in self.live.frames if frame.url and secrets]
            shown = [frame.evaluate_handle(COMMAND, ["shown"]) for frame in frames]
            for each in shown:
                # They are chosen here, since a frame can read whatever is passed into it.
                texts = each.evaluate("shown => shown?.texts ?? []")
                places = [n for n, text in enumerate(texts) if any(s in text for s in secrets)]
                each.evaluate("(shown, places) => shown?.conceal(places)", places)
            picture = self.live.screenshot(timeout=5000)
            for each in shown:
                each.evaluate("shown => shown?.reveal()")
            return picture
        return None

    def saved_state(self) -> object:
        """The cookies and storage, even with every window closed. None if the browser is gone."""
        with suppress(Error):
            return self.context.storage_state(indexed_db=True)
        return None

    def prompt_now(self) -> int:
        """Marks the start of an action, and returns the place in the log at which it began."""
        self.traffic.prompted_s = time.time()
        return len(self.traffic.log)


def _placed(element: Element, number: int, holder: Element | None) -> Element:
    if holder is None:
        return replace(element, frame=number)
    left, top, width, height = element.box
    return replace(
        element,
        frame=number,
        path=holder.path + element.path,
        form=element.form and holder.path + element.form,
        region=holder.region if holder.region == "dialog" else element.region or holder.region,
        box=(left + holder.box[0], top + holder.box[1], width, height),
    )
