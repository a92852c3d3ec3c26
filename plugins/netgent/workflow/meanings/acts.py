"""Passes over why and to what end a thing is done, unless that hides more to do."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, first, is_among, role
from netgent.workflow.meanings.checks import Checks
from netgent.workflow.meanings.names import is_verbal_word
from netgent.workflow.meanings.targets import IT, without_owner
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import find_all


def _is_one_of_many(target: Target) -> bool:
    told = target.label or target.scope or target.place or target.nth is not None
    return not told and target.kind in ("button", "link", "icon", "checkbox")


class Acts(Checks):
    def act(self, parts: list[Any]) -> Steps:
        steps, aim = [self.with_names(step) for step in parts[0]], role("aim", parts, "")
        verb, _, rest = aim.partition(" ")
        # In "Edit the page to add a sentence", the aim is the work.
        authors = is_among(verb, "authoring") and rest.startswith(("a ", "an ", "some "))
        if authors and not self.begins_with("click"):
            raise UnreadableError
        # "Join without signing in" asks for another way to join.
        if (without := role("without", parts)) and (
            not without.split()[1].endswith("ing")
            or not steps
            or isinstance(steps[-1], s.Click | s.Navigate | s.Submit | s.Choose)
        ):
            raise MisfitError
        match steps:
            case [s.Click(target) | s.Tick(target)] if aim and _is_one_of_many(target):
                # In "Tick the box to agree", only the aim tells which.
                raise UnreadableError
            case [s.Expect()] if aim and not is_among(aim, "going_on"):
                # In "Wait for the video to reach the credits", it is what is waited for.
                raise MisfitError
            case [s.Click(target, how)] if target.label and not target.quoted:
                # "Ask to join" and "Not now" may be whole names.
                ending = r"(?i:to \w+( \w+)?|(for )?now|again|once|here|instead)$"
                whole = re.search(rf"{re.escape(target.label)} {ending}", self.written)
                if whole and (self.is_name(target.label) or " to " not in whole[0]):
                    label = whole[0] if f"says {whole[0]}" in self.written else target.label
                    return [s.Click(replace(target, phrase=whole[0], label=label), how)]
            case [s.Choose(option, holder)] if (
                self.written.endswith(f"{option.phrase} first") and not option.quoted
            ):
                name = f"{option.phrase} first"
                return [s.Choose(Target(name, name, others=(name, option.phrase)), holder)]
        return steps

    def aim(self, _: list[Any]) -> Part:
        if re.search(r"\d", self.written):
            raise MisfitError
        return Part("aim", self.reason([]).value)

    def reason(self, _: list[Any]) -> Part:
        """What follows "and" may be the next thing to do."""
        for word in re.findall(r"(?i)\b(?:and|not) (\w+)", self.written):
            if is_verbal_word(word.lower()) or is_among(word, "after_a_test"):
                raise MisfitError
        if re.search(r"(?i) (and|first)$| and \S*[+\d]", self.written):
            raise MisfitError
        return Part("reason", self.written)

    def why(self, _: list[Any]) -> Part:
        """An explanation may have any words, but no further step."""
        for word in re.findall(r"(?i)(?:,|\b(?:and|so|but)) (\w+)", self.written.lstrip(", ")):
            if is_verbal_word(word.lower()) or is_among(word, "after_a_test"):
                raise MisfitError
        if re.search(r"(?i)\b(then|if|unless|twice|times)\b", self.written):
            raise MisfitError
        return Part("why", self.written)

    premise = why

    def concluded(self, parts: list[Any]) -> Steps:
        """ "It has no close button, so press Escape"."""
        steps: Steps = first(list, parts) or []
        if IT in find_all(Target, steps) or re.search(
            r"(?i)\b(should|must|may|might|sometimes)\b", parts[0].value
        ):
            raise UnreadableError
        return steps

    def sequel(self, parts: list[Part]) -> Part:
        """ "After seeking, wait" only says where in the order it comes."""
        if not parts[0].value.endswith("ing") or not re.search(r"(?i), wait ", self.sentence.text):
            raise MisfitError
        return Part("sequel", self.written)

    def explanation(self, _: list[Any]) -> Part:
        if is_verbal_word(word := self.written.split()[0].lower()) or word.endswith("ing"):
            raise MisfitError
        return Part("statement", self.written)

    def avoid(self, parts: list[Part]) -> Steps:
        return [s.Avoid(parts[0].value)]

    def refrain(self, _: list[Any]) -> Steps:
        if re.search(r"\d", self.written):
            raise MisfitError
        return [s.Avoid()]

    def means(self, parts: list[Any]) -> Steps:
        """In "Close the dialog by clicking X", the first half is only the aim."""
        steps: Steps = parts[1]
        exact = isinstance(parts[0], list) and parts[0] and isinstance(parts[0][0], s.Slide)
        if exact and not any(isinstance(step, s.Slide) for step in steps):
            raise MisfitError
        return steps

    def by_control(self, parts: list[Any]) -> Steps:
        control = first(Target, parts)
        if not control:
            raise MisfitError
        answers = control.quoted and re.match("(?i)(ack|confirm|close|dismiss)", self.written)
        cross = control.label in ("X", "x", "cross")
        if not (answers or cross or control.kind in ("button", "icon", "link")):
            raise MisfitError
        if re.search(r"(?i) as |browser", self.written) or not (
            control.label or control.kind == "icon"
        ):
            raise MisfitError
        # In "Change the language to German with the Languages button", more is to be pressed.
        if re.match(r"(?i)(change|set|switch) .* to ", role("aim", parts, "")):
            raise MisfitError
        control, aim = without_owner(control), role("aim", parts, "").lower().split()
        if not control.scope and any(lexicon().meanings["kind"].get(w) == "dialog" for w in aim):
            control = replace(control, scope=Target("dialog", kind="dialog"))
        return [s.Click(control)]

    def using(self, parts: list[Any]) -> Steps:
        tool, (step, *rest) = parts[0], parts[1] or [None]
        named = getattr(step, "target", None)
        if not isinstance(step, s.Type | s.Choose | s.Slide) or (named and not named.guessed):
            raise MisfitError
        return [replace(step, target=tool), *rest]

    def placed(self, parts: list[Any]) -> Steps:
        place, (step, *rest) = parts[0], parts[1] or [None]
        if step is None or place.every:
            raise UnreadableError
        if isinstance(step, s.Navigate):
            raise MisfitError
        if isinstance(step, s.Upload) and is_among(place.phrase, "file_pickers"):
            return [step, *rest]
        on_bar = place.phrase.lower() in lexicon().words["seek_bar"] and isinstance(step, s.Slide)
        if (
            on_bar
            or place.kind == "page"
            or (place.kind == "player" and isinstance(step, s.Media | s.Slide))
        ):
            return [step, *rest]
        target = getattr(step, "target", None)
        if isinstance(step, s.Choose) and not target:
            return [replace(step, target=place), *rest]
        if place.kind == "item" and not place.label and place.nth is None and not place.scope:
            place = Target(place.phrase, place.phrase) if isinstance(step, s.Type) else place
        if isinstance(step, s.Type) and step.target.guessed and place.kind in ("field", ""):
            return [replace(step, target=place), *rest]
        if not target or (target.scope and (target.scope.scope or place.scope)):
            raise UnreadableError
        place = replace(target.scope, scope=place) if target.scope else place
        return [replace(step, target=replace(target, scope=place)), *rest]
