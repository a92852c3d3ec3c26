"""Turns verbs that are also the name of a control into steps: "Publish the page"."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Shown, Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Steps, first, is_among
from netgent.workflow.meanings.clicks import Clicks, in_turn
from netgent.workflow.meanings.targets import IT
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token

_ANSWERS = ("accept", "confirm", "close", "cancel", "reject")
_GOING_ON = r"(?i)(\b(otherwise|else|if not),?|^wait [^,]*,? (then|and)) (continue|proceed)$"


class Commands(Clicks):
    def command(self, parts: list[Any]) -> Steps:
        said, thing = parts[0], first(Target, parts)
        verb = said.lower().removesuffix(" to") if said.meaning == "itself" else said.meaning
        if self._is_no_command(said.lower(), thing):
            raise MisfitError
        if self._is_next_name(said, thing):
            return [s.Click(Target(self.written, self.written))]
        if thing is None:
            noun = "all" * self.written.lower().endswith(" all")
            control = Target(f"{verb} {noun}".strip(), verb, noun=noun)
            return [] if re.search(_GOING_ON, self.sentence.text) else [s.Click(control)]
        if verb == "close" and thing.kind == "field" and thing.phrase.lower().endswith(" box"):
            thing = replace(thing, kind="dialog")
        if is_among(thing.phrase, "the_run"):
            raise MisfitError
        if is_among(thing.phrase, "oneself"):
            thing = Target("microphone", "microphone")
        if f"{said} any ".lower() in self.written.lower():
            return self._on_any(verb, thing)
        if thing.every and verb in ("accept", "reject"):
            return [s.Click(Target(f"{verb} all {thing.phrase}", verb, noun=f"all {thing.phrase}"))]
        if self._takes_more_than_a_press(verb, thing):
            raise UnreadableError
        return [self._on(verb, thing if is_among(verb, "making") else self.one_of(thing))]

    def _is_no_command(self, said: str, thing: Target | None) -> bool:
        """As in "OK, now", "the button Show more", "Confirm that" and "Leave it ticked"."""
        text = self.sentence.text
        chatty = said in ("ok", "okay") and text.lower().startswith(said)
        last = thing.label.rpartition(" ")[2].lower() if thing and not thing.quoted else ""
        words = lexicon().words
        as_is = (*lexicon().meanings["status"], *words["run"], *words["unchanged"])
        return bool(
            (chatty and not (thing and thing.kind == "dialog"))
            or re.search(rf"\b(button|link) {re.escape(self.written)}", text)
            or re.match(r"(?i)confirm that ", self.written)
            or (said == "leave" and (last in as_is or " as it is" in text))
        )

    def _is_next_name(self, said: str, thing: Target | None) -> bool:
        """As in "Click File, then Save changes"."""
        listed = re.search(rf"(then|>|→) {re.escape(self.written)}", self.sentence.text)
        plain = not thing or (thing.nth is None and self.written == f"{said} {thing.phrase}")
        return (
            bool(listed and plain and thing != IT and " the " not in self.written)
            and self.sentence.cased
            and self.is_name(self.written)
        )

    def _takes_more_than_a_press(self, verb: str, thing: Target) -> bool:
        makes, words = is_among(verb, "making"), thing.phrase.lower().split()
        device = thing.phrase.lower() in lexicon().words["devices"]
        return bool(
            thing.every
            or (thing.phrase == "one")
            or (thing.kind == "item" and thing.noun.endswith("s") and thing.label != "selected")
            # A tab may be the browser's, and to "close the mic" is to mute it.
            or (verb == "close" and (thing.kind == "tab" or device or words == ["session"]))
            or (verb == "save" and (thing.kind == "image" or is_among(words[-1], "saved_as_files")))
            or (verb == "add" and any(is_among(word, "written") for word in words))
            or (verb == "rename" and " to " in self.written)
            or ((makes or verb == "apply") and re.search(r"[\"'{]| (called|named) ", self.written))
            or (makes and (thing.scope or thing.place))
        )

    def _on_any(self, verb: str, thing: Target) -> Steps:
        if verb not in _ANSWERS or thing.kind != "dialog":
            raise UnreadableError
        dialog = replace(thing, nth=None)
        answer = s.Answer(verb == "accept", Target(verb, verb, noun=thing.label, scope=dialog))
        return [s.If(Shown(dialog), (answer,), whenever=" that " in self.written.lower())]

    def _on(self, verb: str, thing: Target) -> s.Step:
        if verb in _ANSWERS and (thing.kind == "dialog" or thing == IT):
            button = Target(verb, verb, noun="" if thing.quoted else thing.label, scope=thing)
            return s.Answer(verb in ("accept", "confirm"), button)
        if not thing.quoted and re.search(r" (to|for|with|by|as) ", thing.label.lower()):
            raise UnreadableError
        particular = thing.quoted or thing.nth is not None or thing == IT
        if thing.scope and not (particular or self.is_name(thing.label) or thing.kind == "item"):
            noun = thing.label or thing.kind
            return s.Click(Target(f"{verb} {noun}", verb, noun=noun, scope=thing.scope))
        phrase = f"{verb} {thing.phrase}"
        marked = thing.kind == "item" and thing.label.lower().endswith("ed")
        if particular or marked or thing.scope or self.is_shown(thing.label):
            return s.Click(Target(phrase, verb, scope=thing))
        return s.Click(Target(phrase, verb, noun=thing.phrase, place=thing.place))

    def each_command(self, parts: list[Any]) -> Steps:
        if is_among(parts[0], "removing"):
            # The second would by then be the first.
            raise UnreadableError
        return [step for item in in_turn(parts[1].value) for step in self.command([parts[0], item])]

    def add_to(self, parts: list[Any]) -> Steps:
        thing, name = self.one_of(parts[0]), f"add to {parts[1].value}"
        if not is_among(parts[1].value, "added_to") or thing.every or thing.label.isdecimal():
            raise UnreadableError
        particular = thing.quoted or thing.nth is not None or self.is_name(thing.label)
        return [s.Click(Target(name, name, scope=thing if particular else None))]

    def permit(self, parts: list[Token]) -> Steps:
        """The browser grants the camera and microphone without asking."""
        if not parts or parts[0].meaning != "accept":
            raise UnreadableError
        return []

    def allow(self, parts: list[Token]) -> Steps:
        """If it is the page that asks, it has a button."""
        if parts[0].meaning != "accept":
            raise MisfitError
        button = Target("allow", "allow", "button", noun="camera microphone")
        return [s.If(Shown(button), (s.Click(button),))]
