"""Works one control, and checks the result. False means that the gesture could not be made yet."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from netgent.executor.effects import Effects
from netgent.executor.ending import RunEnded
from netgent.executor.run import Run
from netgent.states.matching import leader, rank
from netgent.states.naming import is_opposed
from netgent.states.page import INERT, Element
from netgent.states.run import Outcome
from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.values import fill, placeholders
from netgent.workflow.words import canonical, contains, plain, word_set

_SUBMIT = Target("submit", "submit")
_CHECK_S = 2.0
_DATE = re.compile(r"\d[-/.:]\d|\b(19|20)\d\d\b")
"""A page writes these in its own way once the cursor has left."""


class Controls:
    def __init__(self, run: Run, effects: Effects) -> None:
        self._run = run
        self._effects = effects
        self._entered: dict[tuple[str, tuple[int, int]], str] = {}
        """What was typed since the last press, by document and field."""
        self.entered_s = 0.0
        """When a field or a list was last given a value."""

    def _check_entries(self, *, still_filling: bool = False) -> None:
        """A page may clamp or reset a field after it was typed into."""
        run, page = self._run, self._run.sight.page
        entered, self._entered = self._entered, self._entered if still_filling else {}
        for (document, key), text in entered.items():
            field = page.element(key) if document == page.document else None
            held = run.hands.value_of(field) if field else None
            # A field of tags moves its text into the page.
            if (
                held is not None
                and _bare(text) not in _bare(held)
                and not (not held and contains(page.text, text))
            ):
                raise RunEnded(Outcome.FAILED, f'the page changed the {field} to "{held[:100]}".')

    def click(self, element: Element, how: str = "click") -> bool:
        run, effects = self._run, self._effects
        if element.tag in ("option", "select"):
            return element.tag == "select" or self.choose(element)
        # While an interrupt is being dealt with, the run has no field.
        ticks = element.role in ("checkbox", "radio")
        self._check_entries(still_filling=ticks or run.focus.field is None)
        before = effects.before()
        if not run.hands.click(element, how):
            # The press may have landed before the attempt ran out of time: never press twice.
            sight = run.look()
            if not (sight.pressed or effects.moved_on(before, sight)):
                return False
        if how == "hover":
            return True
        idle = element.role == "field" or element.current or element.checked or how == "right"
        button = element.role in ("button", "control") and element.expanded is None
        toggles = not word_set("revealing").isdisjoint(canonical(element.name))
        field = before.field
        if field and (field.form or element.form or "dialog" in (field.region, element.region)):
            apart = element.form != field.form and not (button and not element.form)
            if apart or (element.region == "dialog") != (field.region == "dialog"):
                before, field = replace(before, field=None), None
        sends = element.submits or bool(field and button and not toggles)
        effects.confirm(before, f"clicking the {element}", needed=not idle, sends=sends, aimed=True)
        if how == "new_tab":
            self._await(lambda: run.sight.page.document != before.page.document, "no tab opened")
        self.finish_downloads(before.downloads, needed=how == "download")
        return True

    def finish_downloads(self, earlier: int, *, needed: bool) -> None:
        tab = self._run.tab
        if needed:
            self._await(lambda: len(tab.downloads) > earlier, "nothing downloaded")
        for download in tab.downloads[earlier:]:
            if failure := download.failure():
                raise RunEnded(Outcome.FAILED, f"the download failed: {failure}.")

    def _await(
        self, done: Callable[[], bool], otherwise: str, within_s: float | None = None
    ) -> None:
        if not any(done() for _ in self._run.looks(within_s, alone=True)):
            raise RunEnded(Outcome.FAILED, f"{otherwise}.")

    def type(self, element: Element, written: str, *, append: bool = False) -> bool:
        run, plan = self._run, self._run.plan
        text = fill(written, {**plan.params, **plan.secrets.values})
        secrets = [name for name in placeholders(written) if name in plan.secrets.values]
        for name in secrets:
            plan.secrets.check_origin(name, run.tab.frame_url(element.frame))
            self._effects.verdicts.typing_secret(name, element)
        if not secrets:
            self._effects.verdicts.typing_text(text, element)
        before = self._effects.before()
        earlier = (run.hands.value_of(element) or "") if append else ""
        if not run.hands.type(element, text, plan.pace.key_gaps_s(len(text)), append=append):
            return False
        held, text = run.hands.value_of(element), earlier + text
        # Fields reformat what is typed, as with the spaces in a phone number.
        if held is not None and _bare(text) not in _bare(held) and not (secrets and not held):
            if not _bare(held) and not secrets:
                return False
            if run.interrupt(run.look(), True):
                return False
            kept = "" if secrets else f': it holds "{held[:100]}"'
            raise RunEnded(Outcome.FAILED, f"the {element} did not take the whole text{kept}.")
        self.entered_s = time.monotonic()
        run.focus = replace(run.focus, field=element, used=run.focus.used | {element.key})
        if secrets:
            self._effects.verdicts.sent_itself(before, text)
        elif not (element.suggests or _DATE.search(text)):
            self._entered[run.sight.page.document, element.key] = text
        return True

    def answer(self, button: Element, written: str) -> bool:
        """A dialog that is part of the page takes its answer in a field."""
        fields = [e for e in self._run.sight.page.with_role("field") if e.region == "dialog"]
        fields = [e for e in fields if not (e.covered or e.disabled or e.readonly)]
        if len(fields) != 1:
            raise RunEnded(Outcome.DRIFTED, "the dialog has no one field to answer in. Name it.")
        return self.type(fields[0], written) and self.click(button)

    def press(self, keys: str, element: Element | None) -> bool:
        run = self._run
        field = run.focus.field and run.sight.page.element(run.focus.field.key)
        enter = keys.endswith("Enter")
        self._check_entries()
        before = self._effects.before()
        run.hands.press(
            keys,
            element
            or (field if enter and (run.typed_before or run.tab.is_focused(field)) else None),
        )
        sends = enter and bool(field)
        # In a form Enter must do something. Other keys may rightly change nothing that shows.
        self._effects.confirm(before, f"pressing {keys}", needed=sends, sends=sends)
        return True

    def submit(self, *, search: bool) -> None:
        run, page = self._run, self._run.look().page
        field = run.focus.field and page.element(run.focus.field.key)
        if field is None and (run.focus.field or run.typed_before):
            return
        buttons = [e for e in page.with_role("button") if e.submits and not e.covered]
        buttons = [e for e in buttons if not is_opposed(_SUBMIT, e.name)]
        buttons = [e for e in buttons if field is None or e.form == field.form]
        label = "search" if search else "sign in" if field and field.tag == "password" else "submit"
        called = rank(Target(label, label), "click", page, run.focus)
        # The heading "Sign in" must not outdo the button "Next".
        named = leader([each for each in called if each.element.role not in INERT])
        button = buttons[0] if len(buttons) == 1 else None
        if not button and named and named.element.role in ("button", "control"):
            button = named.element if field is None or named.element.form == field.form else None
        self._check_entries()
        if field and ((search and (field.form or not button)) or not button):
            before = self._effects.before()
            run.hands.press("Enter", field)
            self._effects.confirm(before, "pressing Enter", needed=not search, sends=True)
        elif button is None:
            raise RunEnded(Outcome.DRIFTED, "no one button sends the form. Name it: Click Save.")
        else:
            key = button.key
            found = (sight.page.element(key) for sight in run.looks())
            if not any(e and not e.covered and not e.disabled and self.click(e) for e in found):
                raise RunEnded(Outcome.DRIFTED, f"the {button} cannot be pressed.")

    def choose(self, option: Element) -> bool:
        run = self._run
        if option.role in ("checkbox", "radio"):
            return self.tick(option, on=True)
        if option.tag != "option":
            return self.click(option)
        dropdown = next(e for e in run.sight.page.elements if e.tag == "select" and e.holds(option))
        before = self._effects.before()
        if not run.hands.select(dropdown, option):
            return False
        self.entered_s = time.monotonic()
        self._effects.confirm(before, f"choosing the {option}", needed=False)
        self._await_checked(option, on=True)
        return True

    def tick(self, element: Element, *, on: bool) -> bool:
        if element.checked is on:
            return True
        if not self.click(element):
            return False
        self._await_checked(element, on=on)
        return True

    def _await_checked(self, element: Element, *, on: bool) -> None:
        def done() -> bool:
            now = self._run.sight.page.element(element.key)
            return now is None or now.checked in (on, None)

        if not done():
            self._await(done, f"the {element} did not turn {'on' if on else 'off'}", _CHECK_S)

    def upload(self, element: Element, step: s.Upload) -> bool:
        file = self._run.plan.folder / Path(step.file).expanduser()
        if not file.is_file():
            raise RunEnded(Outcome.FAILED, f"there is no file {file} to upload.")
        before = self._effects.before()
        if not self._run.hands.upload(element, file):
            return False
        self._effects.confirm(before, f"uploading {file.name}", needed=False, sends=True)
        return True


def _bare(text: str) -> str:
    return plain(text).replace(" ", "")
