"""Grounds a step that names its target by a selector, and repairs it when that stops matching."""

from msgspec.structs import replace

from netgent.states.concrete import Action
from netgent.states.evidence import holds, is_literal
from netgent.states.locating import by_selector, locate
from netgent.synthesis.grounding import Scene, ground
from netgent.workflow.cues import All, Cue, Selected, Target
from netgent.workflow.values import fill, rewrite


def ground_selected(action: Action, scene: Scene) -> tuple[Action, str] | None:
    locator = by_selector(action.step)
    assert locator
    if locate(fill(locator, scene.params), scene.page, scene.focus):
        return replace(action, locator=locator), "selector"
    # The name that the element had is worth more than one guessed from its selector.
    name = action.likeness.element.name if action.likeness else ""
    plain = Target(name, name) if name else replace(locator.target, selector="")
    if not plain.label:
        return None
    step = rewrite(Target, lambda target: plain if target.selector else target, action.step)
    found = ground(replace(action, step=step), scene)
    return (replace(found[0], step=action.step), found[1]) if found else None


def without_lost_selectors(cue: Cue, scene: Scene) -> Cue | None:
    """The rest of a cue, if that holds and names the page by its text or address."""
    parts = cue.cues if isinstance(cue, All) else ()
    rest = All(tuple(part for part in parts if not isinstance(part, Selected)))
    sure = rest != cue and is_literal(rest) and holds(fill(rest, scene.params), scene.page)
    return rest if sure else None
