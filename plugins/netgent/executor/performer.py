"""Carries out actions: waits for each one's target, acts, and returns the action as it was done."""

import time
from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from netgent.executor import browsing
from netgent.executor.controls import Controls
from netgent.executor.effects import Effects, IgnoredError
from netgent.executor.ending import RunEnded
from netgent.executor.extraction import extract
from netgent.executor.guide import Guide
from netgent.executor.playback import Playback
from netgent.executor.reaching import Reach
from netgent.executor.run import Run
from netgent.executor.sliders import Sliders, is_seek
from netgent.states.concrete import Action
from netgent.states.evidence import holds, is_readable
from netgent.states.page import Element
from netgent.states.run import Outcome
from netgent.workflow import steps as s
from netgent.workflow.cues import Moment, Not, Shown, Target
from netgent.workflow.describing import describe_cue
from netgent.workflow.extensions import extension
from netgent.workflow.lexicon import lexicon
from netgent.workflow.values import placeholders

MOST_ROUNDS = 10_000
_LEAST_ATTEMPTS = 3


def _only_marks(target: Target) -> bool:
    """ "Like the post" asks for a state, as "Click Like" does not."""
    undoable = f"un{target.label}" in lexicon().meanings["command"]
    return undoable and bool(target.noun or target.scope) and not (target.quoted or target.kind)


class Performer:
    def __init__(self, run: Run, guide: Guide | None) -> None:
        self._run = run
        self._guide = guide
        self.effects = Effects(run)
        self._controls = Controls(run, self.effects)
        self.playback = Playback(run)
        self._sliders = Sliders(run, self.playback)
        self._picks = 0
        self._awaited_downloads = 0

    def perform(self, action: Action, others: Sequence[Action] = ()) -> Action:
        """`others` are the same step in the rule's other variants, any of which will do."""
        run = self._run
        step = run.drawn(action.step)
        if self._needs_model(action):
            if known := next((other for other in others if not self._needs_model(other)), None):
                return self.perform(known)
            if self._guide is None:
                raise RunEnded(Outcome.DRIFTED, "this step has not been synthesized.")
            return self._guide.pursue(action, run, self.perform)
        if not isinstance(step, s.Wait | s.Watch | s.Expect | s.If | s.Repeat | s.Goal | s.Stop):
            run.linger(run.plan.pace.thinking_s())
        if isinstance(step, s.If | s.Repeat | s.Goal):
            return self._nested(action, others, step)
        try:
            return self._single(action, others, step)
        except IgnoredError:
            # A page may draw a control before it listens to it.
            return self._single(action, others, step)

    def _single(self, action: Action, others: Sequence[Action], step: s.Step) -> Action:
        run = self._run
        if isinstance(step, s.Slide) and is_seek(step, run.look().page):
            self.playback.outlast_advert()
        match step:
            case s.Answer() if run.tab.prompts:
                run.tab.prompts.clear()
            case s.Slide() if self._seeks_natively(step):
                self._sliders.seek(step, None)
            case s.Extract():
                return self._extract(action, others, step)
            case _ if s.target_of(step):
                return self._on_target(action, others)
            case _:
                self._untargeted(step)
        return action

    def _needs_model(self, action: Action) -> bool:
        step = action.step
        if isinstance(step, s.Goal):
            return not action.body
        return not is_readable(getattr(step, "cue", None) or getattr(step, "until", None))

    def _untargeted(self, step: s.Step) -> None:
        run = self._run
        if isinstance(step, s.Navigate | s.Travel):
            self.effects.verdicts.went_on()
        match step:
            case s.Navigate(url):
                browsing.go(run, url)
            case s.Travel(way):
                browsing.travel(run, way)
            case s.Press(keys):
                # A form that sent itself has left nothing to press Enter in.
                if keys != "Enter" or run.focus.field or not run.typed_before:
                    run.interrupt(run.look())
                    self._controls.press(keys, None)
            case s.Submit(search):
                self._controls.submit(search=search)
            case s.Scroll():
                browsing.scroll(run, step)
            case s.Media(command):
                self.playback.command(command)
            case s.Watch(seconds):
                self.playback.watch(None if seconds is None else float(seconds))
            case s.Wait(seconds):
                run.linger(float(seconds))
            case s.Expect():
                self._expect(step)
            case s.Downloaded():
                self._controls.finish_downloads(self._awaited_downloads, needed=True)
                self._awaited_downloads = len(run.tab.downloads)
            case s.Screenshot():
                run.until_quiet()
                if not (picture := run.tab.screenshot(run.plan.secrets.hidden)):
                    raise RunEnded(Outcome.FAILED, "the screenshot could not be taken.")
                run.attachments[f"screenshots/{len(run.attachments) + 1}.png"] = picture
            case s.Custom():
                self._custom(step)
            case s.Stop(failure):
                raise RunEnded(Outcome.FAILED if failure else Outcome.COMPLETED, failure or "")
        run.typed_before = False

    def _custom(self, step: s.Custom) -> None:
        run = self._run
        run.until_quiet()
        run.tab.prompt_now()
        try:
            extension("action", step.name)(run.tab.live, *step.arguments)
        except Exception as error:  # It is the user's code, and any error is its failure.
            run.look()
            raise RunEnded(Outcome.FAILED, f'the action "{step.name}" raised {error!r}.') from None

    def _expect(self, step: s.Expect) -> None:
        run, cue, began = self._run, step.cue, time.monotonic()
        limit_s = float(step.seconds) if step.seconds else None
        # Media takes as long as it takes, and so does what the workflow is told to wait for.
        patience_s = limit_s or run.plan.patience_s * (8 if step.patient else 1)
        ending = isinstance(cue, Shown) and cue.status == "ended"
        for sight in run.looks(run.plan.timeout_s if ending and step.patient else patience_s):
            run.check_document()
            # What is absent from a page that is still arriving proves nothing.
            calm = run.quiet() if isinstance(cue, Not | Moment) else sight.parsed
            if calm and holds(cue, sight.page):
                return
            run.check_welcome()
            if limit_s and time.monotonic() - began > limit_s:
                break
        raise RunEnded(Outcome.FAILED, f"this did not hold: {describe_cue(cue)}.")

    def _nested(self, action: Action, others: Sequence[Action], step: s.Step) -> Action:
        run = self._run

        def run_through(current: Action, part: str) -> Action:
            actions: tuple[Action, ...] = getattr(current, part)
            aligned = [getattr(o, part) for o in others if len(getattr(o, part)) == len(actions)]
            done = (self.perform(a, [o[n] for o in aligned]) for n, a in enumerate(actions))
            return replace(current, **{part: tuple(done)})

        if isinstance(step, s.If):
            return run_through(
                action, "body" if holds(step.cue, run.until_quiet().page) else "otherwise"
            )
        if not isinstance(step, s.Repeat):
            return run_through(action, "body")
        began = time.monotonic()
        for done in range(MOST_ROUNDS + 1):
            if (
                (step.times and done >= float(step.times))
                or (step.seconds and time.monotonic() - began >= float(step.seconds))
                or (step.until and holds(step.until, run.until_quiet().page))
            ):
                # A page that broke down has no Next button either.
                run.check_welcome()
                return action
            first = action
            action = run_through(action, "body")
            others = [*others, first] if action != first else others
            run.until_quiet()
        raise RunEnded(Outcome.STUCK, f"the loop went round {MOST_ROUNDS:,} times.")

    def _seeks_natively(self, step: s.Slide) -> bool:
        if not is_seek(step, self._run.sight.page):
            return False
        return self.playback.player().native_controls and not self._run.sight.page.with_role(
            "slider"
        )

    def _extract(self, action: Action, others: Sequence[Action], step: s.Extract) -> Action:
        def elements() -> list[Element]:
            nonlocal action
            action, found = self._reach(action, others)
            return found

        extract(self._run, self._controls, step, elements)
        return action

    def _on_target(self, action: Action, others: Sequence[Action]) -> Action:
        run, began = self._run, time.monotonic()
        target = s.target_of(action.step)
        if target and 0 in (target.nth, target.scope and target.scope.nth):
            self._picks += 1
            run.focus = replace(run.focus, draw=run.plan.pace.draw(str(self._picks)))
        for attempt in count(1):
            action, elements = self._reach(action, others)
            if all(self._act(action.step, element) for element in elements):
                run.typed_before = isinstance(action.step, s.Type)
                run.focus = replace(run.focus, passed=0)
                return action
            if attempt >= _LEAST_ATTEMPTS and time.monotonic() - began > run.plan.patience_s:
                break
            self.playback.wake()
        raise RunEnded(Outcome.DRIFTED, f"something is in the way of the {elements[0]}.")

    def _act(self, written: s.Step, element: Element) -> bool:
        run, controls, step = self._run, self._controls, self._run.drawn(written)
        match step:
            case s.Type() if isinstance(written, s.Type):
                if element.tag != "password" and placeholders(step.text):
                    run.secret_fields.add((run.sight.page.document, element.key))
                return controls.type(element, written.text, append=step.append)
            case s.Answer() if isinstance(written, s.Answer) and written.text:
                return controls.answer(element, written.text)
            case s.Click(target, "click") if element.checked and _only_marks(target):
                # To press it now would take the mark away.
                return True
            case s.Click(_, how):
                return controls.click(element, how)
            case s.Choose():
                return controls.choose(element)
            case s.Tick(_, on):
                return controls.tick(element, on=on)
            case s.Press(keys):
                return controls.press(keys, element)
            case s.Upload():
                return controls.upload(element, step)
            case s.Slide() if is_seek(step, run.sight.page):
                return self._sliders.seek(step, element)
            case s.Slide():
                return self._sliders.set(step, element)
            case s.Scroll() if step.panel:
                browsing.scroll(run, step, element)
                return True
            case s.Scroll():
                return run.hands.reveal(element)
        return controls.click(element)

    def _reach(self, action: Action, others: Sequence[Action]) -> tuple[Action, list[Element]]:
        run, guide = self._run, self._guide
        action, found = Reach([action, *others], run, guide, self.perform, self.playback).target()
        if guide and action.locator and action.locator.target.selector and not action.likeness:
            action = guide.acquainted(action, found[0], run)
        return action, found
