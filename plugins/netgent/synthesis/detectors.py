"""Derives a state's detectors from what is stable on its page."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from netgent.executor.choice import holding
from netgent.states.concrete import Absent, Action, ConcreteState, Detector, Elsewhere, Present
from netgent.states.evidence import holds
from netgent.states.locating import first_target, locate
from netgent.states.page import Page
from netgent.synthesis.grounding import Scene
from netgent.workflow.cues import Cue, Says, Shown
from netgent.workflow.values import fill, placeholders, rewrite
from netgent.workflow.words import canonical, plain, word_set

_SAME_WORDING = 0.85


def with_entry(detectors: Iterable[Detector], actions: Sequence[Action]) -> tuple[Detector, ...]:
    """A state is entered only when its first target, or the way to it, is there."""
    kept = [d for d in detectors if not (isinstance(d, Present) and d.entry)]
    if not actions or not first_target([actions[0].step]):
        return tuple(kept)
    locators = [action.locator for action in (actions[0], *actions[0].via) if action.locator]
    return (*kept, Present(tuple(locators), entry=True)) if locators else tuple(kept)


def told_apart(
    state: ConcreteState, own: Scene, others: Iterable[tuple[ConcreteState, Scene]]
) -> ConcreteState:
    """With detectors added until it holds on no other state's page, where the two pages differ."""
    for other, scene in others:
        if holding([fill(state, scene.params)], scene.page, scene.focus) is None:
            continue
        if scene.page.path != own.page.path:
            added: Detector = Elsewhere(scene.templated(scene.page.path))
        else:
            locators = [lo for d in other.detectors if isinstance(d, Present) for lo in d.locators]
            absent = (
                lo for lo in locators if not locate(fill(lo, own.params), own.page, own.focus)
            )
            # Only a field or a dialog is sure to be gone again when this state's turn comes.
            passing = (lo for lo in absent if lo.role == "field" or lo.region == "dialog")
            if not (locator := next(passing, None)) or scene.page.document == own.page.document:
                continue
            added = Absent(locator)
        state = replace(state, detectors=(*state.detectors, added))
    return state


def reworded(cue: Cue, scene: Scene) -> Cue | None:
    """The cue in the page's new wording, if that says the same: "Who is" for "Who's"."""

    def says(old: Says) -> Says:
        return (
            replace(old, text=_same_wording(old.text, scene.page)) if old.where == "page" else old
        )

    def shown(old: Shown) -> Shown:
        label = (
            _same_wording(old.target.label, scene.page) if old.target.quoted else old.target.label
        )
        return replace(old, target=replace(old.target, label=label))

    new = rewrite(Shown, shown, rewrite(Says, says, cue))
    return new if new != cue and holds(fill(new, scene.params), scene.page) else None


def _same_wording(text: str, page: Page) -> str:
    if placeholders(text):
        return text
    wanted = set(canonical(text))
    for element in page.with_role("heading", "text", "button"):
        found = set(canonical(element.name))
        changed = wanted ^ found
        # "Published" and "unpublished" are close in spelling alone.
        turned = any(a != b and a.endswith(b) for a in changed for b in changed)
        risky = turned or changed & (word_set("opposed") | word_set("costly"))
        close = SequenceMatcher(None, plain(text), plain(element.name)).ratio() >= _SAME_WORDING
        spelt_alike = close and len(changed) <= 2 and _inflections(changed)
        if not changed or (spelt_alike and not risky):
            return element.name
    return text


def _inflections(words: set[str]) -> bool:
    return all(word.isalpha() for word in words) and len({word[:3] for word in words}) == 1
