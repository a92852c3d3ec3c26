"""The one loop: observe the page, enter a state whose detectors hold, run its actions, repeat."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from netgent.browser.tab import BROWSER_ERRORS, Sight
from netgent.executor import browsing
from netgent.executor.choice import Choice, choose, holding
from netgent.executor.ending import RunEnded
from netgent.executor.guide import Guide, Stage, stage_of
from netgent.executor.performer import Performer
from netgent.executor.run import Run
from netgent.states.advice import nothing_fits
from netgent.states.concrete import ConcreteState, Holds
from netgent.states.evidence import holds, is_challenge, tells_of_trouble
from netgent.states.page import Page
from netgent.states.program import Program
from netgent.states.run import Event, Outcome
from netgent.workflow.describing import describe_step
from netgent.workflow.nfa import Rule
from netgent.workflow.steps import Answer, Expect, If, Step
from netgent.workflow.values import fill, find_all

MOST_INTERRUPTS = 200
_LAST_WORD_S = 0.15
"""A page may show the effect of the last action before it has told its server."""
_PASSIVE = ("expect", "watch", "wait", "extract", "screenshot")


class Loop:
    def __init__(self, program: Program, run: Run, guide: Guide | None) -> None:
        self._nfa, self._run, self._guide = program.nfa, run, guide
        self._variants = {name: list(known) for name, known in program.variants.items()}
        self._filled = {n: [run.filled(v) for v in known] for n, known in self._variants.items()}
        self._rules = {rule.name: rule.filled(run.plan.params) for rule in self._nfa.states}
        self._performer = Performer(run, guide)
        self.path: list[str] = []
        self._visits = Counter[str]()
        self._last: str | None = None
        self._held: dict[str, tuple[str, str]] = {}
        """The states that have held ever since they were entered, and on which document."""
        self.events: list[Event] = []
        self._ahead: Sequence[Step] = ()
        self._interrupted = False
        run.interrupt, run.foresees, run.tab.answer = self._cut_in, self._foresees, self._answer

    def until_ended(self) -> RunEnded:
        run, verdicts = self._run, self._performer.effects.verdicts
        try:
            try:
                browsing.go(run, run.plan.start_url)
                while True:
                    self._enter(*self._await_state())
            except BROWSER_ERRORS:
                run.check_time()
                raise RunEnded(Outcome.CRASHED, "the browser crashed or was closed.") from None
        except RunEnded as ending:
            if ending.outcome is Outcome.FAILED:
                return verdicts.asked_again() or ending
            if ending.outcome not in (Outcome.DRIFTED, Outcome.STUCK):
                return ending
            if is_challenge(run.sight.page):
                return RunEnded(Outcome.BLOCKED, "the page shows a CAPTCHA. See `netgent login`.")
            return verdicts.unanswered_secret() or ending
        finally:
            verdicts.release()

    def _open_rules(self, *, passed_over: bool = False) -> list[Rule]:
        rules = self._nfa.available(self._last, self._visits)
        if passed_over:
            before = self._nfa.between(None, self._last)
            rules += [
                r for r in before if r.optional and not r.interrupt and not self._visits[r.name]
            ]
        return [rule for rule in rules if rule.name not in self._held]

    def _release(self, page: Page) -> None:
        for name, where in list(self._held.items()):
            if where != (page.document, page.url) or not self._holds(name, page):
                del self._held[name]

    def _holds(self, name: str, page: Page) -> bool:
        return holding(self._filled.get(name, ()), page, self._run.focus) is not None

    def _choose(self, rules: Sequence[Rule], sight: Sight) -> Choice | None:
        run = self._run
        if not sight.parsed:
            return None
        filled = [
            self._rules[rule.name]
            for rule in rules
            if rule.fail or not run.on_error_page or self._foresees(sight.page)
        ]
        choice = choose(filled, self._filled, sight.page, run.focus)
        return choice and replace(choice, rule=self._nfa.rule(choice.rule.name))

    def _await_state(self) -> tuple[Rule, ConcreteState, str]:
        """The next state, and why it was chosen if there was a choice."""
        run = self._run
        run.state, run.step, self._ahead = None, None, ()
        choice, asked = None, 0
        for sight in run.looks():
            run.check_document()
            rules = [rule for rule in self._open_rules() if not rule.interrupt]
            choice = self._choose(rules, sight)
            stage = stage_of(run)
            if not choice and self._performer.playback.stir():
                continue
            if choice and choice.variant is not None:
                skipped = [r for r in self._nfa.between(self._last, choice.rule.name) if r in rules]
                skipped = [rule for rule in skipped if rule.optional or not rule.fail]
                if not (skipped or choice.doubtful or choice.rule.fail) or run.quiet():
                    return self._chosen(choice)
            elif choice and stage and choice.rule.fail:
                return choice.rule, ConcreteState((), ()), ""
            elif stage and self._guide and (stage == Stage.QUIET or asked < stage):
                asked = max(asked, stage)
                if draft := self._ask(rules, choice, stage):
                    return *draft, ""
            elif choice and stage == Stage.IDLE and not self._variants.get(choice.rule.name):
                break
            if not choice and stage:
                self._cut_in(sight, True)
        else:
            run.check_outage()
        return self._after_settling(choice)

    def _chosen(self, choice: Choice) -> tuple[Rule, ConcreteState, str]:
        assert choice.variant is not None
        why = f"chosen by precedence over {', '.join(choice.also)}" if choice.also else ""
        return choice.rule, self._variants[choice.rule.name][choice.variant], why

    def _ask(
        self, rules: Sequence[Rule], choice: Choice | None, stage: Stage
    ) -> tuple[Rule, ConcreteState] | None:
        """A state that was made before gets the page's full patience before it is made again."""
        assert self._guide
        if choice and choice.doubtful:
            rules = [r for r in self._nfa.between(self._last, choice.rule.name) if r in rules]
            rules, stage = [*rules, choice.rule], max(stage, Stage.IDLE)
        elif choice and not self._guide.decides_all:
            rules = [choice.rule]
        rules = [r for r in rules if stage == Stage.SETTLED or not self._variants.get(r.name)]
        return (
            self._guide.propose(rules, self._run, stage, self._performer.perform) if rules else None
        )

    def _after_settling(self, choice: Choice | None) -> tuple[Rule, ConcreteState, str]:
        run, page = self._run, self._run.sight.page
        if choice and choice.variant is not None:
            return self._chosen(choice)
        rules = self._open_rules()
        blamed, reason = nothing_fits([self._rules[rule.name] for rule in rules], page)
        if not (choice or blamed) and (spent := self._come_round_again(page)):
            run.state = spent.name
            raise RunEnded(
                Outcome.STUCK, "it came round again. If it may, raise its `max_visits:`."
            )
        if (
            self._guide
            and not is_challenge(page)
            and (draft := self._ask(rules, choice, Stage.SETTLED))
        ):
            return *draft, ""
        run.state = blamed
        raise RunEnded(Outcome.DRIFTED, reason)

    def _come_round_again(self, page: Page) -> Rule | None:
        for rule in self._nfa.successors(self._last):
            spent = not rule.interrupt and self._visits[rule.name] >= rule.max_visits
            known = self._filled.get(rule.name, ())
            sure = [v for v in known if any(isinstance(d, Holds) for d in v.detectors)]
            if (
                spent
                and rule.name not in self._held
                and holding(sure, page, self._run.focus) is not None
            ):
                return rule
        return None

    def _cut_in(self, sight: Sight, in_the_way: bool = False, settled: bool = False) -> bool:
        """With something `in_the_way`, an optional step that was passed over may have come late."""
        run = self._run
        self._release(sight.page)
        if self._interrupted:
            return False
        ordinary = self._open_rules()
        rules = [
            r for r in self._open_rules(passed_over=in_the_way) if r.interrupt or r not in ordinary
        ]
        choice = self._choose(rules, sight) if rules else None
        if not (choice or (settled and rules)):
            return False
        place, self._interrupted = (run.state, run.step, self._ahead), True
        try:
            if entry := self._await_interrupt(rules, choice, settled):
                focus, typed_before = run.focus, run.typed_before
                # What an interrupt presses does not send the form that was being filled in.
                run.focus, run.typed_before = replace(focus, field=None), False
                self._enter(*entry, cutting_in=True)
                if run.sight.page.document == sight.page.document:
                    run.focus, run.typed_before = focus, typed_before
            run.state, run.step, self._ahead = place
            return entry is not None
        finally:
            self._interrupted = False

    def _await_interrupt(
        self, rules: Sequence[Rule], choice: Choice | None, settled: bool
    ) -> tuple[Rule, ConcreteState, str] | None:
        run = self._run
        if choice and choice.variant is not None:
            return self._chosen(choice)
        for sight in () if settled else run.looks():
            if not (choice := self._choose(rules, sight)):
                return None
            if choice.variant is not None:
                return self._chosen(choice)
            if (stage := stage_of(run)) and choice.rule.fail:
                return choice.rule, ConcreteState((), ()), ""
            if stage and not self._variants.get(choice.rule.name):
                break
        if self._guide and (draft := self._ask(rules, choice, Stage.SETTLED)):
            return *draft, ""
        if not choice:
            return None
        run.state, run.step = choice.rule.name, None
        raise RunEnded(
            Outcome.DRIFTED, nothing_fits([self._rules[choice.rule.name]], run.sight.page)[1]
        )

    def _enter(self, rule: Rule, state: ConcreteState, why: str, cutting_in: bool = False) -> None:
        run, page, name = self._run, self._run.sight.page, rule.name
        self.path.append(name)
        self._visits[name] += 1
        run.state, run.step = name, None
        if rule.interrupt and self._visits[name] > MOST_INTERRUPTS:
            raise RunEnded(Outcome.STUCK, f"it has interrupted {MOST_INTERRUPTS} times.")
        if not (cutting_in or rule.interrupt):
            self._last, run.at_start = name, False
        self._held[name] = (page.document, page.url)
        run.plan.progress(name)
        others = [variant for variant in self._variants.get(name, ()) if variant != state]
        actions, began_s, finished = list(state.actions), time.time(), False
        try:
            for n, action in enumerate(state.actions):
                run.step, self._ahead = n + 1, rule.steps[n + 1 :]
                run.plan.pace.begin(f"{name} {self._visits[name]} {n}")
                with self._timed(name, action.step):
                    actions[n] = self._performer.perform(action, [v.actions[n] for v in others])
            finished = True
        except RunEnded as ending:
            finished = ending.outcome is Outcome.COMPLETED
            raise
        finally:
            self.events.append(
                Event("state", name, began_s, time.time(), detail=why or None, revision=state.id)
            )
            if finished and self._guide:
                self._learn(rule, state, replace(state, actions=tuple(actions)), page, others)
        run.state, run.step = name, None
        if rule.fail:
            raise RunEnded(Outcome.FAILED, run.filled(rule.fail))
        if rule.end:
            acted = (e.end_s for e in self.events if e.action and e.action not in _PASSIVE)
            run.tab.pause(max(0, max(acted, default=0) + _LAST_WORD_S - time.time()))
            raise RunEnded(Outcome.COMPLETED)

    def _learn(
        self,
        rule: Rule,
        entered: ConcreteState,
        done: ConcreteState,
        page: Page,
        others: list[ConcreteState],
    ) -> None:
        assert self._guide
        known = self._variants.setdefault(rule.name, [])
        borrowed = all(
            action in (v.actions[n] for v in (entered, *others))
            for n, action in enumerate(done.actions)
        )
        done = entered if borrowed and entered in known else done
        done = self._guide.visited(rule, entered, done, page, self._run)
        if done not in known:
            known.insert(0, done)
            self._filled.setdefault(rule.name, []).insert(0, self._run.filled(done))

    @contextmanager
    def _timed(self, state: str, step: Step) -> Iterator[None]:
        began_s, kind = time.time(), type(step).__name__.lower()
        try:
            yield
        finally:
            detail = describe_step(self._run.filled(step))
            self.events.append(Event("action", state, began_s, time.time(), kind, detail))

    def _foresees(self, page: Page) -> bool:
        """Only a cue that says what the trouble looks like counts, not one for any page."""
        ahead = [step.cue for step in self._ahead[:1] if isinstance(step, Expect | If)]
        rules = [rule for rule in self._open_rules() if rule.when and (rule.fail or not rule.end)]
        cues = [*ahead, *(rule.when for rule in rules if rule.when and not rule.interrupt)]
        return any(
            tells_of_trouble(cue) and holds(self._run.filled(cue), page) for cue in cues
        ) or any(
            rule.fail and rule.when and holds(self._run.filled(rule.when), page) for rule in rules
        )

    def _answer(self) -> tuple[bool, str] | None:
        upcoming = (self._ahead[:1], [rule.steps[:1] for rule in self._open_rules()])
        plan = self._run.plan
        answers = (
            fill(a, {**plan.params, **plan.secrets.values}) for a in find_all(Answer, upcoming)
        )
        return next(((answer.accept, answer.text) for answer in answers), None)
