"""Waits for an action's target: opens the way to it, and on a miss asks the guide."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from netgent.executor.ending import RunEnded
from netgent.executor.guide import Guide, Perform, Stage, stage_of
from netgent.executor.playback import Playback
from netgent.executor.run import Run
from netgent.states.advice import closest
from netgent.states.concrete import Action
from netgent.states.finding import wording_in
from netgent.states.locating import list_length, locate
from netgent.states.matching import NEXT_PAGE
from netgent.states.page import Element
from netgent.states.run import Outcome
from netgent.workflow.steps import Choose, Click, Extract, Scroll, target_of

_WIRING_S = 3.0
"""How long a control that is there waits for the scripts that may make it work."""


class Reach:
    """One search, among an action and the same step in its rule's other variants."""

    def __init__(
        self,
        options: Sequence[Action],
        run: Run,
        guide: Guide | None,
        perform: Perform,
        playback: Playback,
    ) -> None:
        self._options = list(options)
        self._run = run
        self._guide = guide
        self._perform = perform
        self._playback = playback
        self._taken: set[Action] = set()
        self._asked = 0
        self._first_seen: float | None = None

    def target(self) -> tuple[Action, list[Element]]:
        run = self._run
        while True:
            found: list[Element] = []
            for _ in run.looks():
                run.check_document()
                action, found = self._best()
                if found and self._usable(action, found):
                    return action, self._aimed(action, found)
                if not found:
                    self._search()
                elif found[0].covered:
                    run.interrupt(run.sight, True)
            self._give_up_or_renew(found)

    def _found(self, action: Action) -> list[Element]:
        run = self._run
        if not (action.locator and run.sight.parsed) or run.on_error_page:
            return []
        return locate(run.filled(action.locator), run.sight.page, run.focus)

    def _best(self) -> tuple[Action, list[Element]]:
        present = [(action, found) for action in self._options if (found := self._found(action))]
        return min(present, key=lambda pair: pair[1][0].covered, default=(self._options[0], []))

    def _aimed(self, action: Action, found: list[Element]) -> list[Element]:
        """One listener may serve a whole menu, whose centre is then the wrong place to press."""
        if not (action.locator and isinstance(action.step, Click | Choose)):
            return found
        target, page = self._run.filled(action.locator).target, self._run.sight.page
        return [wording_in(element, target, page) or element for element in found]

    def _usable(self, action: Action, found: list[Element]) -> bool:
        if isinstance(action.step, Scroll | Extract):
            return True
        self._first_seen = self._first_seen or time.monotonic()
        wired = not self._run.busy or time.monotonic() - self._first_seen > _WIRING_S
        return wired and not any(element.covered or element.disabled for element in found)

    def _search(self) -> None:
        run = self._run
        if onward := self._next_way():
            self._take(*onward)
        elif self._playback.stir():
            return
        # A target that was found before gets the page's full patience before it is repaired.
        elif not any(action.locator for action in self._options):
            stage = stage_of(run)
            if stage and (stage == Stage.QUIET or self._asked < stage):
                self._ask(stage)

    def _ask(self, stage: Stage) -> bool:
        self._asked = max(self._asked, stage)
        guide = self._guide
        if not guide or not (
            better := guide.ground(self._options[0], self._run, stage, self._perform)
        ):
            return False
        self._options = [better]
        if better.locator:
            # The guide leaves open the way by which it found a target, but turns no list's pages.
            self._taken.update(way for way in better.via if target_of(way.step) != NEXT_PAGE)
        else:
            self._asked = 0
        return True

    def _give_up_or_renew(self, found: list[Element]) -> None:
        run = self._run
        if found and found[0].covered:
            if not run.interrupt(run.sight, True, True):
                reason = f"the {found[0]} is covered. Add a rule for what covers it."
                raise RunEnded(Outcome.DRIFTED, reason)
        elif found:
            raise RunEnded(Outcome.FAILED, f"the {found[0]} is disabled.")
        else:
            run.check_outage()
            if self._asked >= Stage.SETTLED or not self._ask(Stage.SETTLED):
                step = run.filled(self._options[0].step)
                new = not (self._guide or any(action.locator for action in self._options))
                raise RunEnded(Outcome.DRIFTED, closest(step, run.sight.page, not_yet_made=new))

    def _next_way(self) -> tuple[Action, Action] | None:
        """The step furthest along any variant's way to its target that can be taken now."""
        for action in self._options:
            for way in reversed(action.via):
                if way in self._taken:
                    break
                open_ = any(not (e.covered or e.disabled) for e in self._found(way))
                if open_ or (way.locator is None and self._run.quiet()):
                    return way, action
        return None

    def _take(self, way: Action, action: Action) -> None:
        run = self._run
        if target_of(way.step) != NEXT_PAGE or not action.locator:
            self._taken.add(way)
            self._perform(way)
        elif run.quiet() and (
            here := list_length(run.filled(action.locator), run.sight.page, run.focus)
        ):
            passed, run.focus = run.focus.passed + here, replace(run.focus, passed=0)
            self._perform(way)
            run.until_quiet()
            run.focus = replace(run.focus, passed=passed)
