"""Looks for a target that is out of sight, by opening only things that change nothing."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from netgent.executor.ending import RunEnded
from netgent.executor.guide import Perform
from netgent.executor.run import Run
from netgent.states.concrete import Action
from netgent.states.locating import purpose_of
from netgent.states.matching import narrow, rank
from netgent.states.naming import Fit
from netgent.states.page import CHROME, Element, Page
from netgent.states.run import Outcome
from netgent.synthesis.grounding import Scene, ground, pressing, tied
from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, word_set

_MOST_OPENERS = 8
_OPENING_S = 0.25


def scene_of(run: Run) -> Scene:
    return Scene(run.sight.page, run.focus, run.plan.params, run.plan.secrets.mask)


def _only_opens(element: Element) -> bool:
    name = set(canonical(element.name))
    if element.submits or element.disabled or element.covered or name & word_set("costly"):
        return False
    if element.expanded is not None or element.role == "tab":
        return not (element.expanded or element.checked)
    if element.checked is not None or "switch" in canonical(element.hints):
        return False
    goes_nowhere = element.role != "link" or "#" in element.href
    says_so = name & word_set("openers") and name <= word_set("openers") | word_set("harmless")
    unworded = not any(word.isalpha() for word in name)
    hints = set(canonical(element.hints))
    marked = unworded and hints & word_set("unfolded" if "toggle" in hints else "openers")
    return goes_nowhere and bool(says_so or marked)


def _attempts(action: Action, run: Run, page: Page) -> Iterator[tuple[Element, str]]:
    """What to hover over or press, likeliest first. `page` lists hidden controls too."""
    step = run.filled(action.step)
    target = s.target_of(step)
    assert target
    wanted = [(target, purpose_of(step))]
    if isinstance(step, s.Choose) and step.target:
        wanted += [(step.target, "click"), (step.option, "choose")]
    hidden = [
        c for each in wanted for c in rank(*each, page, run.focus, hidden=True) if c.fit >= Fit.PART
    ]
    controls = page.with_role("button", "control", "link", "tab", "dropdown", "option")
    controls += [box for box in page.with_role("checkbox") if box.expanded is not None]
    openers = [element for element in controls if _only_opens(element) and element.tag != "select"]
    for candidate in hidden[:2]:
        depth = candidate.element.shared_depth
        visible = [e for e in page.elements if not (e.hidden or e.covered) and e.box[2] * e.box[3]]
        if near := max(
            visible, key=lambda e: (depth(e), bool(e.name), e in controls), default=None
        ):
            yield near, "hover"
        yield from ((opener, "click") for opener in sorted(openers, key=depth, reverse=True)[:2])
    about = set(canonical(f"{target.label} {target.noun}"))
    scoped = narrow(target, openers, page, run.focus) or (
        openers if isinstance(step, s.Choose) else []
    )

    def promise(opener: Element) -> tuple[bool, bool, bool]:
        name = set(canonical(opener.name))
        return bool(about & name), name <= word_set("openers"), opener.region not in CHROME

    menus = [opener for opener in scoped if opener.role != "tab"]
    yield from ((opener, "click") for opener in sorted(menus, key=promise, reverse=True))


def probe(action: Action, run: Run, perform: Perform) -> Action | None:
    """The action with the way to its target, which is left open."""
    if isinstance(action.step, s.Type) and (
        found := _reach_field(action, action.step, run, perform)
    ):
        return found
    target = s.target_of(action.step)
    tried: set[tuple[tuple[int, int], str]] = set()
    for opener, how in list(_attempts(action, run, run.look(hidden=True).page)):
        page = run.look().page
        if (opener.key, how) in tried or not (current := page.element(opener.key)):
            continue
        tried.add((opener.key, how))
        way = pressing(current, scene_of(run), how, target.scope if target else None)
        if way and takes(way, run, perform):
            if grounded := ground(replace(action, via=(way,)), scene_of(run)):
                return grounded[0]
            if how == "click":
                _undo(current, page, run, perform)
        if len(tried) >= _MOST_OPENERS:
            break
    run.look()
    return None


def takes(way: Action, run: Run, perform: Perform) -> bool:
    patience_s, run.patience_s = run.patience_s, 1.0
    try:
        perform(way)
        run.linger(_OPENING_S)
        run.until_quiet()
    except RunEnded as ending:
        if ending.outcome is not Outcome.DRIFTED:
            raise
        return False
    finally:
        run.patience_s = patience_s
    return True


def _undo(opener: Element, before: Page, run: Run, perform: Perform) -> None:
    def opened() -> bool:
        run.linger(_OPENING_S)
        return len(run.sight.page.elements) > len(before.elements)

    if run.sight.page.path != before.path:
        perform(Action(s.Travel("back")))
    # Escape would also close a dialog that the opener is in.
    elif opener.region != "dialog":
        run.hands.press("Escape", None)
    if opened() and (still := run.sight.page.element(opener.key)) and not still.covered:
        with suppress(RunEnded):
            run.hands.click(still)
            opened()


def _pressing_named(names: tuple[str, ...], scene: Scene) -> Action | None:
    for target in (Target(name, name) for name in names):
        found = scene.find(target, "click")
        if found and found.fit >= Fit.MARKUP and not found.element.submits:
            return tied(Action(s.Click(target)), target, found, scene)
    return None


def _reach_field(action: Action, step: s.Type, run: Run, perform: Perform) -> Action | None:
    """ "Sign in with" and "Search for" leave unsaid how their field is reached."""
    if not step.target.guessed:
        return None
    label, scene = canonical(step.target.label), scene_of(run)
    way: Action | None = None
    if label == ("password",) and run.focus.field and run.typed_before:
        # With no form, nothing but its name tells which button goes on.
        onward = None if run.focus.field.form else _pressing_named(("next", "continue"), scene)
        way = onward or Action(s.Submit())
    elif label in (("email",), ("username",), ("search",)):
        way = _pressing_named(("search" if label == ("search",) else "sign in",), scene)
    if way and takes(way, run, perform):
        for _ in run.looks(3.0):
            if grounded := ground(replace(action, via=(way,)), scene_of(run)):
                return grounded[0]
    return None
