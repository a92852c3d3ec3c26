"""Ties a step to an element of a page, by the sure local means alone. It touches no browser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from netgent.states.concrete import Action, Locator
from netgent.states.finding import find, members
from netgent.states.locating import locate, locator_for, purpose_of
from netgent.states.matching import NEXT_PAGE, Candidate, Focus, Purpose, rank
from netgent.states.naming import Fit
from netgent.states.page import INERT, Element, Page
from netgent.synthesis.rematch import is_neighbour, likeness_of, rematch
from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.values import fill, placeholders


@dataclass(frozen=True)
class Scene:
    page: Page
    focus: Focus
    params: Mapping[str, str]
    mask: Callable[[str], str] = str

    def find(self, written: Target, purpose: Purpose) -> Candidate | None:
        target = fill(written, self.params)
        found = find(target, purpose, self.page, self.focus)
        # A quoted label or a parameter's value is what the user saw, so nothing stands in for it.
        if found and target.quoted and found.fit < Fit.MARKUP:
            return None
        return found

    def locates(self, locator: Locator, element: Element) -> bool:
        return element in locate(fill(locator, self.params), self.page, self.focus)

    def misses_none(self, locator: Locator) -> bool:
        """ "Every link" may be in many lists, and a locator may know only the first one's."""
        filled = fill(locator, self.params)
        if not filled.target.every:
            return True
        meant = members(filled.target, filled.purpose, self.page, self.focus)
        return len(locate(filled, self.page, self.focus)) >= len(meant)

    def with_run_id(self, text: str) -> str:
        return text.replace(self.params["run_id"], "{{run_id}}")

    def templated(self, text: str) -> str:
        """With each parameter's value turned back into its name."""
        for name, value in sorted(self.params.items(), key=lambda item: -len(item[1])):
            if text == value or (len(value) > 3 and value in text):
                return text.replace(value, f"{{{{{name}}}}}")
        return text


def tied(action: Action, written: Target, found: Candidate, scene: Scene) -> Action | None:
    """The action, with a locator that is checked to find this very element."""
    purpose, element = purpose_of(action.step), found.element
    locator: Locator | None = locator_for(written, fill(written, scene.params), purpose, found)
    if locator and locator.name:
        locator = replace(locator, name=scene.with_run_id(locator.name))
    if locator and not (scene.locates(locator, element) and scene.misses_none(locator)):
        locator = Locator(element.role, written, purpose, least_fit=min(found.fit, Fit.SYNONYM))
    if locator and not scene.locates(locator, element):
        # Only the very element can be named, which would not follow a parameter or a place.
        fixed = not placeholders(written) and written.nth is None and written.scope is None
        locator = exactly(element, purpose, scene) if fixed else None
    if locator is None:
        return None
    return replace(action, locator=locator, likeness=likeness_of(element, scene.page, scene.mask))


def exactly(
    element: Element, purpose: Purpose, scene: Scene, scope: Target | None = None
) -> Locator | None:
    """A locator for an element that no sentence describes."""
    name = scene.templated(element.name)
    target = Target(name or element.hints, name, quoted=True)
    bare = Locator(element.role, target, purpose, name=name, region=element.region)
    marked = replace(bare, hints=element.hints)
    options = [bare, marked] if name else [marked]
    options = [replace(o, target=replace(target, scope=scope)) for o in options if scope] + options
    options += [replace(options[-1], target=replace(target, nth=n)) for n in range(1, 30)]
    return next((option for option in options if scene.locates(option, element)), None)


def pressing(
    element: Element, scene: Scene, how: str = "click", scope: Target | None = None
) -> Action | None:
    if not (locator := exactly(element, "click", scene, scope)):
        return None
    step = s.Click(locator.target, "hover" if how == "hover" else "click")
    return Action(step, locator)


def ground(action: Action, scene: Scene, *, inert: bool = False) -> tuple[Action, str] | None:
    """The action made concrete, and by which means. Plain text is pressed only if `inert`."""
    step = action.step
    if (
        isinstance(step, s.Choose)
        and step.target
        and (special := _through_holder(action, step, scene))
    ):
        return special, "rule"
    if isinstance(step, s.Click) and (switched := _as_switch(action, step, scene)):
        return switched, "rule"
    written = s.target_of(step)
    assert written
    if isinstance(step, s.Choose) and action.via and not scene.find(written, "choose"):
        # A list that has been opened is often drawn far from its control.
        written = step.option
    means, found = _match(action, written, scene)
    if (
        found
        and found.element.role in INERT
        and purpose_of(step) in ("click", "choose")
        and not inert
    ):
        return None
    if written.number or (not found and (written.nth or 0) > 1):
        # A parameter may ask for an item on a later page next time.
        paged = _on_later_page(action, written, scene)
        if paged or not found:
            return paged
    if not found and isinstance(step, s.Tick):
        return _as_click(action, step, scene)
    if not found and isinstance(step, s.Type) and not action.likeness:
        return _as_choice(action, step, scene)
    done = found and tied(action, written, found, scene)
    return (done, means) if done else None


def _on_later_page(action: Action, written: Target, scene: Scene) -> tuple[Action, str] | None:
    """The tenth result of a list that shows five at a time."""
    top = replace(written, nth=1, number="")
    first, onward = scene.find(top, purpose_of(action.step)), scene.find(NEXT_PAGE, "click")
    listed = first and tied(action, top, first, scene)
    way = onward and tied(Action(s.Click(NEXT_PAGE)), NEXT_PAGE, onward, scene)
    if not (listed and listed.locator and listed.locator.shape and way):
        return None
    return replace(listed, locator=replace(listed.locator, target=written), via=(way,)), "rule"


def _match(action: Action, written: Target, scene: Scene) -> tuple[str, Candidate | None]:
    purpose, likeness = purpose_of(action.step), action.likeness
    found = scene.find(written, purpose)
    varies = written.nth is not None or written.every or not written.label
    if not likeness or varies:
        return "rule", found
    if placeholders(written.label):
        sure = found and (found.fit >= Fit.NEARLY or not is_neighbour(likeness, found.element))
        return "rule", found if sure else None
    target = fill(written, scene.params)
    if again := rematch(likeness, target, purpose, scene.page, scene.focus):
        return "re-match", again
    lone_field = found and found.element.role == "field" and not rank(target, purpose, scene.page)
    return "rule", found if found and lone_field and not is_neighbour(
        likeness, found.element
    ) else None


def _through_holder(action: Action, step: s.Choose, scene: Scene) -> Action | None:
    """ "Set X to Y" depends on what X is: a slider, a field, or a list that must be opened."""
    holder, value = step.target, step.option.label if step.option.quoted else step.option.phrase
    assert holder
    number = fill(value, scene.params).lstrip("-").replace(".", "", 1).isdecimal()
    if number and (slider := scene.find(holder, "slide")):
        amount = s.Amount(1, value) if placeholders(value) else s.Amount(float(value))
        return tied(Action(s.Slide(holder, amount, "value")), holder, slider, scene)
    if scene.find(replace(step.option, scope=holder), "choose"):
        return None
    if action.via and scene.find(step.option, "choose"):
        return None
    field = scene.find(holder, "type")
    if field and not field.element.readonly and field.fit >= Fit.MARKUP:
        typing = tied(Action(s.Type(value, holder)), holder, field, scene)
        if not field.element.suggests:
            return typing
        return _by_way_of(action, typing)
    as_dropdown = replace(holder, kind="dropdown")
    opener = scene.find(as_dropdown, "click")
    if opener and opener.element.caption:
        holder = as_dropdown
    elif holder.kind or not opener:
        opener = scene.find(holder, "click")
    if not opener or opener.element.tag == "select" or opener.element.submits:
        return None
    return _by_way_of(action, tied(Action(s.Click(holder)), holder, opener, scene))


def _by_way_of(action: Action, way: Action | None) -> Action | None:
    if way is None or any(
        way.step == taken.step and way.locator == taken.locator for taken in action.via
    ):
        return None
    kept = tuple(taken for taken in action.via if taken.step != way.step)
    return replace(action, locator=None, via=(*kept, way))


def _as_switch(action: Action, step: s.Click, scene: Scene) -> Action | None:
    """ "Mute the microphone" asks for a state, which it may be in already."""
    verb, device = step.target.label, step.target.noun
    if verb not in ("mute", "unmute") or device != "microphone" or step.target.quoted:
        return None
    target = replace(step.target, phrase=device, label=device, noun="")
    found = scene.find(target, "tick")
    if not found or found.element.role != "switch":
        return None
    return tied(Action(s.Tick(target, on=verb == "unmute"), via=action.via), target, found, scene)


def _as_click(action: Action, step: s.Tick, scene: Scene) -> tuple[Action, str] | None:
    """A toggle that does not tell its state is pressed only if its name says what it will do."""
    verbs = (
        ("turn on", "enable", "start", "unmute")
        if step.on
        else ("turn off", "disable", "stop", "mute")
    )
    for verb in verbs:
        label = f"{verb} {step.target.label or step.target.noun}"
        target = replace(step.target, phrase=label, label=label, kind="", quoted=False)
        if (found := scene.find(target, "click")) and found.fit >= Fit.NEARLY:
            done = tied(Action(s.Click(target), via=action.via), target, found, scene)
            return (done, "rule") if done else None
    return None


def _as_choice(action: Action, step: s.Type, scene: Scene) -> tuple[Action, str] | None:
    """People "fill in" a list too."""
    if any(name not in scene.params for name in placeholders(step.text)):
        return None
    choice = s.Choose(
        Target(step.text, step.text, quoted=True), replace(step.target, kind="dropdown")
    )
    written = s.target_of(choice)
    assert written
    found = scene.find(written, "choose")
    done = found and found.element.tag == "option" and tied(Action(choice), written, found, scene)
    return (done, "rule") if done else None
