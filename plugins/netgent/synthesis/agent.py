"""The decisions that are left to a model. It only ever chooses among listed elements."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from netgent.executor.ending import RunEnded
from netgent.executor.guide import Perform
from netgent.executor.run import Run
from netgent.states.concrete import Action, Detector, Holds, Present, abstract
from netgent.states.evidence import holds
from netgent.states.exclusions import not_ruled_out
from netgent.states.lists import by_shape, distinct, pick
from netgent.states.locating import purpose_of
from netgent.states.matching import is_secret, usable_for
from netgent.states.page import Element
from netgent.states.run import Outcome
from netgent.synthesis.digest import Digest, digest_of, landmarks
from netgent.synthesis.grounding import Scene, exactly
from netgent.synthesis.model import Model, Shape
from netgent.synthesis.probing import scene_of
from netgent.synthesis.rematch import is_neighbour, likeness_of
from netgent.workflow import steps as s
from netgent.workflow.cues import Cue, Not, Question, Says, Target
from netgent.workflow.describing import describe_cue, describe_step
from netgent.workflow.nfa import Rule
from netgent.workflow.reading import read_sentence
from netgent.workflow.values import find_all, placeholders
from netgent.workflow.words import canonical, word_set

NONE = "none"
MOST_TURNS = 12
_ACTIONS = ["click", "type", "choose", "hover", "press", "scroll", "done", NONE]


def _unasked_harm(name: str, sentence: str) -> bool:
    """Neither a model nor a page that talks to it gets to press what the user never mentioned."""
    return bool(word_set("costly") & set(canonical(name)) - set(canonical(sentence)))


class Agent:
    def __init__(self, model: Model, *, decides_all: bool) -> None:
        self.model = model
        self.decides_all = decides_all
        self._charged: dict[str, int] = {}

    def take_tokens(self, state: str) -> int:
        """What a state has cost since this was last asked."""
        before, self._charged[state] = self._charged.get(state, 0), self.model.tokens[state]
        return self._charged[state] - before

    def _see(self, run: Run, pool: Sequence[Element], about: str) -> Digest:
        seen = digest_of(run.sight.page, pool, about)
        mask, scene = run.plan.secrets.mask, scene_of(run)
        labelled = {scene.with_run_id(mask(label)): e for label, e in seen.elements.items()}
        return Digest(scene.with_run_id(mask(seen.title)), labelled)

    def _ask(
        self,
        run: Run,
        task: str,
        facts: Mapping[str, object],
        seen: Digest,
        shape: Shape,
        picture: bytes | None = None,
    ) -> dict[str, Any]:
        page = {"title": seen.title, "elements": list(seen.elements)}
        return self.model.ask(task, {"page": page, **facts}, shape, run.state or "", picture)

    def select(self, rules: Sequence[Rule], run: Run) -> tuple[Rule, tuple[Detector, ...]] | None:
        """Observes the page, selects its state and gives its detectors."""
        told = {r.name.replace('"', "'"): r for r in rules}
        states = {name: _when(rule.filled(run.plan.params)) for name, rule in told.items()}
        seen = self._see(run, landmarks(run.sight.page), " ".join(states.values()))
        shape = {"state": [*states, NONE], "evidence": [*seen.elements, NONE]}
        answer = self._ask(run, "select", {"states": states}, seen, shape)
        rule, evidence = told.get(answer["state"]), seen.elements.get(answer["evidence"])
        if rule is None:
            return None
        self.model.tokens[rule.name] += self.model.tokens.pop("", 0)
        if rule.when is None:
            return rule, ()
        if holds(run.filled(rule.when), run.sight.page):
            return rule, (Holds(rule.when),)
        locator = evidence and exactly(evidence, "see", scene_of(run))
        return (rule, (Present((locator,)),)) if locator else None

    def pick(self, action: Action, run: Run) -> Action | None:
        step, scene = run.filled(action.step), scene_of(run)
        target, purpose = s.target_of(step), purpose_of(step)
        assert target
        sentence = describe_step(replace(step, text="...") if isinstance(step, s.Type) else step)
        pool = [
            e for e in usable_for(purpose, scene.page) if not _unasked_harm(e.name, target.phrase)
        ]
        pool = not_ruled_out(target, pool, scene.page)
        if any(field.tag == "password" for field in pool):
            # A password typed into a plain field would be shown, and perhaps sent, as plain text.
            pool = [e for e in pool if (e.tag == "password") == is_secret(target)]
        if action.likeness and not placeholders(action.step):
            pool = [e for e in pool if not is_neighbour(action.likeness, e)]
        seen = self._see(run, pool, target.phrase)
        if not seen.elements:
            return None
        facts, shape = {"step": sentence}, {"element": [*seen.elements, NONE]}
        label = self._ask(run, "pick", facts, seen, shape)["element"]
        if (
            label == NONE
            and seen.has_icons
            and (picture := run.tab.screenshot(run.plan.secrets.hidden))
        ):
            label = self._ask(run, "pick", facts, seen, shape, picture)["element"]
        element = seen.elements.get(label)
        return _tie(action, element, scene) if element else None

    def pursue(self, action: Action, run: Run, perform: Perform) -> Action:
        step = action.step
        run.until_quiet()
        if isinstance(step, s.Goal):
            return replace(
                action, body=self._decomposed(step, run, perform) or self._act(step, run, perform)
            )
        if isinstance(step, s.Repeat) and step.until:
            return perform(replace(action, step=replace(step, until=self._judge(step.until, run))))
        assert isinstance(step, s.If | s.Expect)
        cue = self._judge(step.cue, run)
        if isinstance(step, s.Expect) and isinstance(cue, Not) and not step.patient:
            raise RunEnded(Outcome.FAILED, f"the model finds this untrue: {_claim(step.cue)}.")
        return perform(replace(action, step=replace(step, cue=cue)))

    def _judge(self, cue: Cue, run: Run) -> Cue:
        """A cue that a replay can check alone, and that has the model's verdict on this page."""
        claim = _claim(run.filled(cue))
        named = [e for e in landmarks(run.sight.page) if e.name or e.text]
        seen = self._see(run, named, claim)
        shape = {"answer": ["true", "false"], "evidence": [*seen.elements, NONE]}
        answer = self._ask(run, "judge", {"claim": claim}, seen, shape)
        if not (evidence := seen.elements.get(answer["evidence"])):
            raise RunEnded(Outcome.DRIFTED, f'the model sees nothing that tells whether "{claim}".')
        says = Says(scene_of(run).templated(evidence.name or evidence.text))
        return says if answer["answer"] == "true" else Not(says)

    def _decomposed(self, goal: s.Goal, run: Run, perform: Perform) -> tuple[Action, ...]:
        answer = self.model.ask(
            "decompose", {"instruction": goal.text}, {"sentences": list}, run.state or ""
        )
        names = dict.fromkeys(placeholders(goal), "")
        steps = tuple(
            step for text in answer["sentences"] for step in read_sentence(text.strip(" ."), names)
        )
        faithful = (
            set(placeholders(steps)) == set(names)
            and not any(find_all(s.Goal, steps))
            and not any(find_all(s.Stop, steps))
            and all(_is_grounded_in(goal.text, step) for step in steps)
        )
        return tuple(perform(abstract(step)) for step in steps) if faithful else ()

    def _act(self, goal: s.Goal, run: Run, perform: Perform) -> tuple[Action, ...]:
        """Acts, looks and plans again, until the model says that the goal is met."""
        done: list[Action] = []
        history: list[str] = []
        wish = run.filled(goal).text
        for _ in range(MOST_TURNS):
            page = run.until_quiet().page
            pool = [
                e for e in landmarks(page) if e.role != "button" or not _unasked_harm(e.name, wish)
            ]
            seen = self._see(run, pool, wish)
            shape: Shape = {"action": _ACTIONS, "element": [*seen.elements, NONE], "text": str}
            answer = self._ask(
                run,
                "act",
                {
                    "goal": goal.text,
                    "values": {
                        n: run.plan.params[n]
                        for n in placeholders(goal)
                        if n in run.plan.params and n != "run_id"
                    },
                    "done": history,
                },
                seen,
                shape,
            )
            if answer["action"] == "done" and done:
                return tuple(done)
            if answer["action"] == NONE:
                break
            told = f"{answer['action']} {answer['element']} {answer['text']}".strip()
            action = _typed(answer, seen.elements.get(answer["element"]), goal, scene_of(run))
            if action is None or action in done[-1:]:
                history.append(f"{told}: not possible")
                continue
            try:
                done.append(perform(action))
                history.append(told)
            except RunEnded as ending:
                if ending.outcome is not Outcome.DRIFTED:
                    raise
                history.append(f"{told}: no effect")
        raise RunEnded(
            Outcome.DRIFTED, f'the model found no way to "{goal.text}". Say it step by step.'
        )


def _when(rule: Rule) -> str:
    return _claim(rule.when) if rule.when else f"one can {describe_step(rule.steps[0])}"


def _claim(cue: Cue) -> str:
    return cue.text if isinstance(cue, Question) else describe_cue(cue)


def _is_grounded_in(sentence: str, step: s.Step) -> bool:
    """A rewriting may not bring in an address, a file, a text or a harm of its own."""
    brought = [
        *(each.url for each in find_all(s.Navigate, step)),
        *(each.file for each in find_all(s.Upload, step)),
        *(each.text for each in find_all(s.Type, step)),
    ]
    targets = list(find_all(Target, step))
    harmless = not any(
        _unasked_harm(target.phrase, sentence) or _names_secret(target, step) for target in targets
    )
    named = all(not t.quoted or set(canonical(t.label)) & set(canonical(sentence)) for t in targets)
    return harmless and named and all(text.removeprefix("https://") in sentence for text in brought)


def _names_secret(target: Target, step: s.Step) -> bool:
    return isinstance(step, s.Type) and bool(
        set(placeholders(target.label)) & set(placeholders(step.text))
    )


def _tie(action: Action, element: Element, scene: Scene) -> Action | None:
    target, purpose = s.target_of(action.step), purpose_of(action.step)
    assert target
    if not (locator := exactly(element, purpose, scene, target.scope)):
        return None
    if target.nth is not None or target.every:
        # The model shows which list is meant; counting is not left to it.
        alike = next(
            group for group in by_shape(scene.page.with_role(element.role)) if element in group
        )
        listed = replace(
            locator, target=replace(target, scope=None), name=None, hints="", shape=element.shape
        )
        chosen = pick(distinct(alike), target, scene.focus.draw)
        locator = listed if chosen else locator
    elif not set(placeholders(target)) <= set(placeholders(locator)):
        # It would be this same element whatever the parameter's value.
        return None
    return replace(action, locator=locator, likeness=likeness_of(element, scene.page, scene.mask))


def _typed(
    answer: Mapping[str, str], element: Element | None, goal: s.Goal, scene: Scene
) -> Action | None:
    kind, text = answer["action"], scene.templated(answer["text"])
    if kind == "scroll":
        return Action(s.Scroll())
    if kind == "press":
        step = read_sentence(f"Press {text}", {})[0]
        return Action(step) if isinstance(step, s.Press) and not step.target else None
    if element is None or (_unasked_harm(element.name, goal.text) and element.role != "field"):
        return None
    name = scene.templated(element.name)
    target = Target(name or element.role, name, quoted=bool(name))
    steps: dict[str, s.Step] = {
        "click": s.Click(target),
        "hover": s.Click(target, "hover"),
        "choose": s.Choose(target),
        "type": s.Type(text, target),
    }
    fits = kind != "type" or (
        element.role == "field" and set(placeholders(text)) <= set(placeholders(goal))
    )
    return _tie(Action(steps[kind]), element, scene) if kind in steps and fits else None
