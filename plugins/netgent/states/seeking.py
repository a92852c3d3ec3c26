"""Tells a player's seek bar from its other sliders."""

from netgent.states.page import Element, Page
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, word_set

_REACH_PX = 80
_MOST_LEVELS_APART = 4


def is_about_time(target: Target, page: Page) -> bool:
    return page.player is not None and set(canonical(target.label)) <= word_set("seeking")


def means_seek_bar(target: Target, page: Page) -> bool:
    return bool(target.label or target.kind == "slider") and is_about_time(target, page)


def adjusts_something_else(slider: Element) -> bool:
    """Its name is believed before its markup, and its markup before what is around it."""
    for text in (slider.name, slider.hints, "" if slider.name else slider.context):
        words = set(canonical(text))
        if words & word_set("adjusted"):
            return True
        if words & word_set("seek_bars"):
            return False
    return False


def drawn_seek_bars(page: Page) -> list[Element]:
    """The long, thin, clickable boxes by the player that are marked as showing its progress."""
    if not page.player:
        return []
    player = page.player[1]
    return [
        bar
        for bar in page.with_role("control")
        if not word_set("seek_bars").isdisjoint(canonical(f"{bar.name} {bar.hints}"))
        and bar.box[2] >= max(100, 6 * bar.box[3], player.box[2] / 3)
        and _is_by(bar, player)
        and not adjusts_something_else(bar)
    ]


def _is_by(bar: Element, player: Element) -> bool:
    _, top, _, height = player.box
    level = not height or top - _REACH_PX <= bar.box[1] <= top + height + _REACH_PX
    return level and player.path.count(".") - player.shared_depth(bar) <= _MOST_LEVELS_APART
