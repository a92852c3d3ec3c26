"""The mouse and the keyboard. Each gesture says whether it was made; none judges its effect."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from playwright.sync_api import ElementHandle, Error

from netgent.browser.tab import COMMAND, Tab
from netgent.states.page import Element

_THUMB_PX = 14
"""The usual width of a native slider's thumb, whose centre stops short of each end."""
_ATTEMPT_MS = 2000
"""How long one attempt waits for its element, before the run looks for what is in the way."""


class Hands:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    @contextmanager
    def _holding(self, element: Element, as_: str = "node") -> Iterator[ElementHandle]:
        frame = self._tab.frame(element.frame)
        handle = frame.evaluate_handle(COMMAND, [as_, element.id]).as_element()
        if handle is None:
            raise Error("the element has left the page")
        yield handle

    def _try(self, element: Element, gesture: Callable[[ElementHandle], object], as_: str) -> bool:
        with self._tab.surviving(), self._holding(element, as_) as handle:
            gesture(handle)
            return True
        return False

    def click(self, element: Element, how: str = "click") -> bool:
        def gesture(handle: ElementHandle) -> None:
            if how == "hover":
                handle.hover(timeout=_ATTEMPT_MS)
            elif how == "double":
                handle.dblclick(timeout=_ATTEMPT_MS)
            else:
                button: Literal["left", "right"] = "right" if how == "right" else "left"
                held: list[Literal["Control"]] = ["Control"] if how == "new_tab" else []
                handle.click(button=button, modifiers=held, timeout=_ATTEMPT_MS)

        return self._try(element, gesture, "pressable")

    def wake(self, element: Element, offset: float) -> bool:
        """Moves the mouse over an element, which brings up a player's controls."""
        _, _, width, height = element.box

        def gesture(handle: ElementHandle) -> None:
            position: Any = {"x": width * (0.3 + offset / 10), "y": height * 0.4}
            handle.hover(position=position, force=True, timeout=_ATTEMPT_MS)

        return self._try(element, gesture, "node")

    def slide(self, element: Element, fraction: float, start: float | None = None) -> float:
        """Presses a slider at a share of its length, or drags it there from `start`.

        Returns that length in pixels, or 0 if the slider is gone.
        """
        length = 0.0
        inset = _THUMB_PX / 2 if element.tag == "range" else 0

        def gesture(handle: ElementHandle) -> None:
            nonlocal length
            handle.hover(force=True, timeout=_ATTEMPT_MS)
            if not (box := handle.bounding_box()):
                return
            length, mouse = max(box["width"], box["height"]), self._tab.live.mouse

            def spot(share: float) -> tuple[float, float]:
                along = min(max(inset + share * (length - 2 * inset), 1), length - 1)
                if box["width"] >= box["height"]:
                    return box["x"] + along, box["y"] + box["height"] / 2
                return box["x"] + box["width"] / 2, box["y"] + length - along

            mouse.move(*spot(fraction if start is None else start))
            mouse.down()
            if start is not None:
                mouse.move(*spot(fraction))
            mouse.up()

        return length if self._try(element, gesture, "slider") else 0.0

    def type(
        self, element: Element, text: str, gaps_s: Sequence[float] | None, *, append: bool = False
    ) -> bool:
        """With no rhythm, only the last character is a key press: some pages listen for one."""
        held = self._tab.command("field", element.id, element.frame)
        if held is None:
            return False
        whole = element.tag in (
            "date",
            "time",
            "month",
            "week",
            "datetime-local",
            "color",
            "number",
        )
        keyed = 0 if whole else len(text) if gaps_s or held["longest"] == 1 else 1

        def gesture(handle: ElementHandle) -> None:
            keyboard = self._tab.live.keyboard
            if append:
                handle.press("Control+End", timeout=_ATTEMPT_MS)
                keyboard.insert_text(text[: len(text) - keyed])
            else:
                # An editor keeps its own text, which filling its field would only add to.
                for key in ("Control+a", "Backspace") if held["editor"] else ():
                    handle.press(key, timeout=_ATTEMPT_MS)
                handle.fill(text[: len(text) - keyed], timeout=_ATTEMPT_MS)
            for place, character in enumerate(text[len(text) - keyed :]):
                if gaps_s:
                    self._tab.pause(gaps_s[place])
                # Enter would send the form, and Tab leave the field.
                (keyboard.insert_text if character in "\n\t" else keyboard.type)(character)

        return self._try(element, gesture, "node")

    def value_of(self, element: Element) -> str | None:
        held = self._tab.command("field", element.id, element.frame)
        return None if held is None or held["value"] is None else str(held["value"])

    def press(self, keys: str, element: Element | None) -> bool:
        if element:
            return self._try(
                element, lambda handle: handle.press(keys, timeout=_ATTEMPT_MS), "node"
            )
        with self._tab.surviving():
            self._tab.live.keyboard.press(keys)
            return True
        return False

    def select(self, dropdown: Element, option: Element) -> bool:
        index = int(option.path.removeprefix(dropdown.path).rstrip("."))
        return self._try(
            dropdown, lambda handle: handle.select_option(index=index, timeout=_ATTEMPT_MS), "node"
        )

    def upload(self, element: Element, file: Path) -> bool:
        def gesture(handle: ElementHandle) -> None:
            if element.role == "file":
                handle.set_input_files(file)
                return
            with self._tab.live.expect_file_chooser(timeout=2 * _ATTEMPT_MS) as chooser:
                handle.click(timeout=_ATTEMPT_MS)
            chooser.value.set_files(file)

        return self._try(element, gesture, "node")

    def reveal(self, element: Element) -> bool:
        return self._try(
            element, lambda handle: handle.scroll_into_view_if_needed(timeout=_ATTEMPT_MS), "node"
        )

    def wheel(self, at: Sequence[float], across: float, down: float) -> None:
        with self._tab.surviving():
            self._tab.live.mouse.move(*at)
            self._tab.live.mouse.wheel(across, down)

    def travel(self, way: str, url: str = "") -> str | None:
        """Waits until the new page begins to arrive. Returns why it did not, if it did not."""
        tab = self._tab.live
        moves: dict[str, Callable[[], object]] = {
            "go": lambda: tab.goto(url, wait_until="commit", timeout=0),
            "back": lambda: tab.go_back(wait_until="commit", timeout=0),
            "forward": lambda: tab.go_forward(wait_until="commit", timeout=0),
            "reload": lambda: tab.reload(wait_until="commit", timeout=0),
            "close_tab": tab.close,
            "open_tab": self._tab.context.new_page,
        }
        problem = None
        with self._tab.surviving():
            try:
                moves[way]()
            except Error as error:
                problem = error.message.splitlines()[0].partition(": ")[2].partition(" at ")[0]
                raise
        return problem
