"""Turns sentences about options, switches and files into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Shown, Target
from netgent.workflow.meanings.building import Part, Steps, first, is_among, meant, role
from netgent.workflow.meanings.entries import ANY_FIELD, field_for
from netgent.workflow.meanings.keys import Keys
from netgent.workflow.meanings.names import is_verbal_word
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import PLACEHOLDER


def _is_cut_name(option: Target) -> bool:
    return bool(option.scope) and not (option.kind or option.quoted or option.nth is not None)


def as_checkbox(target: Target) -> Target:
    return replace(target, kind="checkbox") if target.kind == "field" else target


class Choices(Keys):
    def choose(self, parts: list[Any]) -> Steps:
        holder = first(Target, parts)
        options = [self.one_of(option) for option in role("targets", parts)]
        # In "Select Role as Editor", the second is the option.
        if holder and holder.kind == "field" and not holder.label and self.is_name(holder.phrase):
            raise UnreadableError
        if holder and holder.phrase == "suggestions":
            holder = None
        if holder:
            # In a list, "Isle of Man" is in nothing else.
            options = [replace(o, label=o.phrase) if _is_cut_name(o) else o for o in options]
        if holder and holder.every:
            holder = Target(holder.phrase, holder.label or holder.noun, "list")
        if file := self._file_among(options, holder):
            return [s.Upload(file, ANY_FIELD)]
        if any(each.every and each.kind not in ("checkbox", "field") for each in options):
            raise UnreadableError
        steps: Steps = [s.Choose(replace(o, scope=None), holder or o.scope) for o in options]
        name = " and ".join(option.label for option in options)
        if len(options) != 2 or name not in self.written or not all(map(self._is_plain, options)):
            return steps
        # "Trinidad and Tobago" is one option if the page has it, and a list takes only one.
        whole = Target(name, name, quoted=True)
        if holder or options[1].scope:
            return [s.Choose(whole, holder or options[1].scope)]
        return [s.If(Shown(whole), (s.Choose(whole),), tuple(steps))]

    def _file_among(self, options: list[Target], holder: Target | None) -> str | None:
        """To choose a path is to upload that file."""
        name = options[0].label
        words = re.split(r"[_-]", name.strip("{}")) if PLACEHOLDER.fullmatch(name) else []
        path = re.search(r"/.*\.\w+$", name) or any(is_among(word, "paths") for word in words)
        picker = holder is None or is_among(holder.phrase, "file_pickers")
        return name if path and picker and len(options) == 1 else None

    def _is_plain(self, option: Target) -> bool:
        return self.is_name(option.label) and not (option.kind or option.quoted)

    def take_nth(self, parts: list[Target]) -> Steps:
        if not parts[0].nth or parts[0].kind not in ("item", "link", "option"):
            raise MisfitError
        return [s.Click(parts[0])]

    def choose_from(self, parts: list[Any]) -> Steps:
        option, holder = parts[0].value[-1], parts[1]
        # "Join as a guest" and "Mark as read" are names.
        joined = re.search(rf" (as|in|on)( an?)? {re.escape(holder.phrase)}$", self.written)
        plain = holder.phrase[0].islower() and holder.kind in ("", "page")
        plain = plain and not (holder.quoted or option.quoted)
        if joined and plain and self.is_name(option.label):
            raise MisfitError
        if plain and self.written.endswith(f"{option.label} for {holder.phrase}"):
            raise UnreadableError
        if plain and is_among(holder.phrase, "abstractions"):
            raise MisfitError
        return self.choose(parts)

    def sort(self, parts: list[Part]) -> Steps:
        order = parts[-1].value
        if any(is_among(word, "joints") for word in order.split()):
            raise MisfitError
        return [s.Choose(Target(order, order), Target("sort", "sort"))]

    def assign(self, parts: list[Target]) -> Steps:
        holder, option = parts
        if is_among(holder.phrase, "abstractions"):
            raise MisfitError
        if option.scope or (holder.kind == "field" and not holder.label):
            raise UnreadableError
        if option.quoted and option.noun and option.phrase.endswith("}}"):
            # All of "Test post {{run_id}}" is the value.
            option = Target(option.phrase, option.phrase, quoted=True)
        if is_among(holder.phrase, "file_pickers"):
            return [s.Upload(option.label, ANY_FIELD)]
        if holder.kind in ("page", "item", "message", "button") and not (
            holder.quoted or holder.scope
        ):
            holder = Target(holder.phrase, holder.phrase)
        return [s.Choose(option, holder)]

    def reassign(self, parts: list[Target]) -> Steps:
        return self.assign([parts[0], parts[2]])

    def bare_switch(self, parts: list[Any]) -> Steps:
        """ "Camera on, autoplay off"."""
        name = parts[0].value
        alone = self.written in self.sentence.text.split(", ")
        if not alone or name.split()[2:] or is_verbal_word(name.split()[0].lower()):
            raise MisfitError
        return [s.Tick(Target(name, name), parts[1].meaning == "on")]

    def left_so(self, parts: list[Any]) -> Steps:
        if not (status := meant("status", parts)).endswith("checked"):
            raise MisfitError
        return [s.Tick(self._as_switch(target), status == "checked") for target in parts[0].value]

    def tick(self, parts: list[Any]) -> Steps:
        on = (meant("tick", parts) or meant("switch", parts)) == "on"
        return [s.Tick(self._as_switch(target), on) for target in role("targets", parts)]

    def _as_switch(self, target: Target) -> Target:
        if target.label.lower().endswith(" off") and not target.quoted:
            raise MisfitError
        # To "put some music on" is to play it.
        if re.search(rf"(?i)\b(an?|some) {re.escape(target.phrase)}", self.written):
            raise UnreadableError
        if target.kind == "dialog" and not target.quoted:
            return Target(target.phrase, target.phrase)
        content = target.kind in ("page", "item", "message", "table", "list")
        unnamed = not (target.quoted or target.kind or self.is_name(target.label))
        # "Check the price" is to look at it.
        if self.written.lower().startswith("check") and (content or unnamed):
            raise UnreadableError
        # "Turn off the video" names a switch, not a video.
        if content and target.nth is None and not (target.label or target.every):
            return Target(target.phrase, target.phrase)
        return as_checkbox(target)

    switch = tick

    def upload(self, parts: list[Any]) -> Steps:
        into = first(Target, parts)
        if into and is_among(into.phrase, "file_pickers"):
            into = None
        elif into and re.search(rf"(?i) from (the )?{re.escape(into.phrase)}", self.written):
            raise UnreadableError
        elif into and into.kind in ("image", "form", "item") and not into.quoted:
            into = field_for(into.phrase)
        return [s.Upload(parts[0].value, into or ANY_FIELD)]
