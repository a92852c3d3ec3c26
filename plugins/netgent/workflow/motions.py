"""Turns sentences about scrolling, sliders, players and time into steps."""

from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.claims import Claims
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.phrases import Part, UnreadableError, first, meant, role

Steps = list[s.Step]
SEEK_BAR = Target("slider", kind="slider", guessed=True)


class Motions(Claims):
    def _within_page(self, parts: list[Any]) -> None:
        if role("panel", parts):
            raise UnreadableError

    def extent(self, parts: list[Any]) -> Part:
        return Part("extent", (parts[0], meant("distance", parts)))

    def scroll(self, parts: list[Any]) -> Steps:
        self._within_page(parts)
        direction: Any = meant("direction", parts) or "down"
        return [s.Scroll(direction, *role("extent", parts, ()))]

    def scroll_share(self, parts: list[Any]) -> Steps:
        self._within_page(parts)
        return [s.Scroll(amount=role("fraction", parts), unit="fraction")]

    def scroll_to(self, parts: list[Any]) -> Steps:
        return [s.Scroll(target=parts[-1])]

    def browse(self, parts: list[Any]) -> Steps:
        self._within_page(parts)
        direction: Any = meant("direction", parts) or "down"
        return [s.Scroll(direction, role("seconds", parts), "seconds")]

    def slide(self, parts: list[Any]) -> Steps:
        target, where = first(Target, parts) or SEEK_BAR, role("position", parts)
        of_medium = target.label.lower() in ("", "seek", "progress", *lexicon().meanings["medium"])
        if target.kind in ("item", "player", "slider") and of_medium and not target.scope:
            target = SEEK_BAR
        if where.role == "value" and target.kind != "slider":
            text = where.value.times if where.value.times != "1" else f"{where.value.value:g}"
            return [s.Choose(Target(text, text, quoted=True), target)]
        if where.role == "seconds" and target.kind != "slider":
            raise UnreadableError
        return [s.Slide(target, where.value, where.role)]

    click_at = slide

    def seek(self, parts: list[Any]) -> Steps:
        if role("position", parts).role == "value":
            raise UnreadableError
        return self.slide(parts)

    def skip(self, parts: list[Any], sign: int = 1) -> Steps:
        amount = role("seconds", parts)
        sign = -1 if meant("direction", parts) in ("up", "left") else sign
        return [s.Slide(SEEK_BAR, replace(amount, value=sign * amount.value), "seconds", True)]

    def rewind(self, parts: list[Any]) -> Steps:
        return self.skip(parts, -1)

    def media(self, parts: list[Any]) -> Steps:
        command: Any = meant("media", parts) or meant("transport", parts)
        return [s.Media(command)]

    def play_item(self, parts: list[Any]) -> Steps:
        target, seconds = parts[0], role("seconds", parts)
        if not (target.kind == "item" or target.quoted or target.label[:1].isupper()):
            raise UnreadableError
        return [s.Click(target), s.Media("play"), *([s.Watch(seconds)] if seconds else [])]

    def watch(self, parts: list[Any]) -> Steps:
        return [s.Watch(role("seconds", parts))]

    def wait(self, parts: list[Any]) -> Steps:
        return [s.Wait(role("seconds", parts))]
