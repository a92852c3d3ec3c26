"""Turns sentences about typing and sending forms into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, first, is_among, role, roles
from netgent.workflow.meanings.names import is_verbal_word
from netgent.workflow.meanings.playing import Playing
from netgent.workflow.meanings.targets import IT, without_owner
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import PLACEHOLDER
from netgent.workflow.words import canonical

ANY_FIELD = Target("field", kind="field", guessed=True)


def field_for(name: str) -> Target:
    words = " ".join(dict.fromkeys(re.split("[-_ ]", name.strip("{}"))))
    return Target(words, words, "field", guessed=True)


def _as_field(target: Target) -> Target:
    target = without_owner(target)
    if (
        target.kind in ("menu", "button", "link", "icon", "image")
        or target.phrase.lower() == "current url"
    ):
        raise UnreadableError
    if target.kind in ("dialog", "form", "page") and not target.quoted:
        asked = target.kind == "dialog" or target.label.lower() == "search"
        if not (asked and target.label):
            raise UnreadableError
        return field_for(target.label)
    if target.kind == "section" and target.label:
        return replace(target, kind="")
    if target.kind in ("item", "message") and not target.quoted:
        return Target(target.phrase, target.phrase, scope=target.scope)
    return target


def _names_a_field(words: str) -> bool:
    return any(is_among(word, "fields") for word in words.split())


class Entries(Playing):
    def text_of(self, parts: list[Any], target: Target | None) -> str:
        """Bare words may name a parameter. Those that describe a text are not that text."""
        if (text := role("value", parts, role("literal", parts))) is not None:
            return str(text)
        bare: str = role("bare", parts)
        if param := self.param_named(bare):
            return param
        verbs = "|".join(lexicon().sets["typing_verbs"])
        if re.fullmatch("[a-z ]+", bare) and not re.search(
            rf"(?i)\b({verbs}|search|look|query)", self.sentence.text
        ):
            raise UnreadableError
        names_it = target and set(canonical(bare)) & set(canonical(target.phrase))
        if names_it or ((bare.islower() or not self.sentence.cased) and _names_a_field(bare)):
            raise UnreadableError
        return bare

    def typing(self, parts: list[s.Step]) -> Steps:
        # In "Type Paris, France into the box", the comma is part of the text.
        if any(isinstance(step, s.Type) and step.target == ANY_FIELD for step in parts[:-1]):
            raise UnreadableError
        return parts

    def addition(self, parts: list[Part]) -> Part:
        return Part("value", "\n" * bool(role("line", parts)) + role("literal", parts))

    def append(self, parts: list[Any]) -> Steps:
        into = parts[1]
        if re.search(r"(?i)\b(url|address)\b", into.phrase):
            raise UnreadableError
        if into.kind != "field" and not re.search(r"(?i)append|end of|bottom of", self.written):
            raise MisfitError
        whole = into.kind in ("text", "page") and not into.quoted
        return [s.Type(parts[0].value, ANY_FIELD if whole else _as_field(into), append=True)]

    def form(self, parts: list[Target]) -> Part:
        if parts[0].kind != "form":
            raise MisfitError
        return Part("form", parts[0])

    def form_filling(self, parts: list[Any]) -> Steps:
        return parts[1:]

    def typing_into(self, parts: list[Any]) -> Steps:
        return [self.filling(parts)]

    def typing_at(self, parts: list[Part]) -> Steps:
        name = parts[1].value
        box = Target(name, name, "field", quoted=True)
        return [s.Type(self.text_of(parts[:1], box), box)]

    def prompted(self, parts: list[Any]) -> Steps:
        dialog = parts[1]
        if dialog.kind != "dialog":
            raise MisfitError
        return [s.Answer(True, Target("ok", "ok", scope=dialog), self.text_of(parts, dialog))]

    def typing_given(self, parts: list[Any]) -> Steps:
        return [self.entry(parts)]

    def labelled(self, parts: list[Part]) -> Steps:
        if not (_names_a_field(parts[0].value.split()[-1]) and len(parts[0].value.split()) < 3):
            raise MisfitError
        return [s.Type(parts[1].value, field_for(parts[0].value))]

    def supplied(self, parts: list[Part]) -> Steps:
        if self.written == self.sentence.text:
            raise MisfitError
        return [self.bare_entry(parts)]

    def dictated(self, parts: list[Part]) -> Steps:
        return [s.Type(parts[0].value, ANY_FIELD)]

    def entry(self, parts: list[Any]) -> s.Step:
        if isinstance(parts[0], s.Type):
            return parts[0]
        # In "Type the name to confirm", the end is no field.
        aims = is_verbal_word(parts[1].phrase.split()[0].lower()) and not parts[1].kind
        if aims and self.written.lower().endswith(f" to {parts[1].phrase.lower()}"):
            raise MisfitError
        # This may be the browser's address or a form's.
        if re.search(r"(?i) as the url|\w\.[a-z]+\S* as the address", self.written):
            raise UnreadableError
        text = self.text_of(parts, parts[1])
        # "In their fields" leaves it to the parameter's name.
        own = parts[1].scope == IT and not parts[1].label and PLACEHOLDER.fullmatch(text)
        return s.Type(text, field_for(text) if own else _as_field(parts[1]))

    def filling(self, parts: list[Any]) -> s.Step:
        return s.Type(self.text_of(parts, parts[0]), _as_field(parts[0]))

    def bare_entry(self, parts: list[Any]) -> s.Step:
        text = self.text_of(parts, None)
        typed = re.search(rf"(?i)\btyp\w+( in| out)? {re.escape(text)}", self.sentence.text)
        if text == role("bare", parts) and not (typed or re.search(r"[\d@]", text)):
            # "Enter fullscreen" and "Write reviews" give no text.
            raise UnreadableError
        if text == role("bare", parts) and re.search(r"(?i) (in|into|on|to|for) ", text):
            raise MisfitError
        if any(bar in self.sentence.text.lower() for bar in lexicon().words["address_bar"]):
            if not PLACEHOLDER.fullmatch(text):
                raise UnreadableError
            return s.Navigate(text)
        return s.Type(text, field_for(text) if PLACEHOLDER.fullmatch(text) else ANY_FIELD)

    def named_entry(self, parts: list[Any]) -> s.Step:
        into, name = first(Target, parts) or ANY_FIELD, parts[0].value
        text = parts[1].value
        # In "Type Lab Laptop 2", the number is not all of the text.
        coded = not re.search(r"[\"'`{]", self.written)
        if "{{" in name or name == "enter" or (coded and not _names_a_field(name)):
            raise MisfitError
        if coded and is_among(name.rpartition(" ")[2], "posted"):
            raise MisfitError
        # In "Type Bug report {{id}}", all of it is the text.
        about = _names_a_field(name) or set(canonical(name)) & set(canonical(text))
        if "{{" in text and self.written.startswith(name) and self.is_name(name) and not about:
            raise MisfitError
        if not (into.label or into.place) and into.nth is None:
            into = replace(field_for(name), every=into.every, scope=into.scope)
        return s.Type(text, into)

    named_as = named_entry

    def complete(self, parts: list[Any]) -> Steps:
        if "starts" not in parts[1]:
            raise UnreadableError
        suggestion = Target("suggestion", kind="option", nth=1, **parts[1])
        return [s.Type(parts[1]["starts"], ANY_FIELD), s.Choose(suggestion)]

    def clear(self, parts: list[Target]) -> Steps:
        thing = parts[0]
        if thing.kind == "checkbox":
            return [s.Tick(thing, on=False)]
        if thing.kind == "field":
            return [s.Type("", thing)]
        if not is_among(thing.phrase.split()[-1], "clearable"):
            raise UnreadableError
        return [s.Click(Target(f"clear {thing.phrase}", "clear", noun=thing.phrase))]

    def search(self, parts: list[Any]) -> Steps:
        box = first(Target, parts)
        if box and box.kind != "field" and role("bare", parts) and box.label.islower():
            # In "Search for hotels in paris", all of it may be the query.
            raise UnreadableError
        box = box if box and box.kind == "field" else field_for("search")
        return [s.Type(self.text_of(parts, box), box), s.Submit(search=True)]

    search_in = search

    def post(self, parts: list[Any]) -> Steps:
        what = (roles("word", parts) or ["message"])[-1]
        # To write a text in a box is not yet to send it.
        if first(Target, parts) and (
            self.begins_with("type") or what == "text" or not is_among(what, "posted")
        ):
            raise MisfitError
        if re.match(r"(?i)write the ", self.written):
            raise MisfitError
        box = first(Target, parts) or field_for(what)
        if box.kind != "field":
            box = field_for("message") if "chat" in canonical(box.phrase) else IT
        if box == IT or (box.guessed and not is_among(box.label, "posted")):
            raise UnreadableError
        said = role("literal", parts, " ".join(roles("bare", parts)))
        if role("bare", parts) and (
            _names_a_field(said) or not self.written.lower().startswith("say")
        ):
            raise UnreadableError
        return [s.Type(said, box), s.Submit()]

    say = post

    def reply(self, parts: list[Any]) -> Steps:
        if parts[0].kind != "item" or parts[0].every or not self.written.lower().startswith("re"):
            raise MisfitError
        button = Target(f"reply {parts[0].phrase}", "reply", scope=parts[0])
        return [s.Click(button), s.Type(parts[1].value, field_for("reply")), s.Submit()]

    def credential(self, parts: list[Part]) -> s.Step:
        name = role("label", parts) or role("word", parts)
        text = role("literal", parts) or role("code", parts) or role("bare", parts)
        if not (text := text or (name and self.param_named(name))):
            raise MisfitError
        if role("bare", parts) and not _names_a_field(name):
            raise MisfitError
        guess = name or (text if PLACEHOLDER.fullmatch(text) else "email" * ("@" in text))
        return s.Type(text, field_for(guess))

    def sign_in(self, parts: list[Any]) -> Steps:
        given = [part for part in parts if isinstance(part, s.Type)]
        if len(given) == 1 and not re.search(r"(?i) (with|using|as|via|w/) ", self.written):
            raise MisfitError
        secret = [canonical(step.target.label)[-1:] in (("password",), ("pin",)) for step in given]
        if len(given) == 1 and not given[0].target.label:
            raise UnreadableError
        if len(given) == 2 and not secret[0]:
            said = canonical(f"{given[0].target.label} {given[0].text}")
            account = "email" if "email" in said else "username"
            key = given[1].target if secret[1] else field_for("password")
            given = [replace(given[0], target=field_for(account)), replace(given[1], target=key)]
        return [*given, s.Submit()]

    def sign_in_through(self, parts: list[Part]) -> Steps:
        if " as " in self.written.lower():
            raise MisfitError
        name = f"Sign in with {parts[0].value}"
        return [s.Click(Target(name, name))]

    def submit(self, parts: list[Target]) -> Steps:
        if parts and parts[0].quoted and parts[0].kind == "message":
            raise MisfitError
        if parts and (parts[0].quoted or parts[0].scope or re.search(r"(?i) an? ", self.written)):
            raise UnreadableError
        return [s.Submit()]

    def answer(self, parts: list[Any]) -> Steps:
        if parts[0].kind != "dialog":
            raise UnreadableError
        return [s.Answer(True, Target("ok", "ok", scope=parts[0]), self.text_of(parts, parts[0]))]
