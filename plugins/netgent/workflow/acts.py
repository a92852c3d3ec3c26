"""Turns what a sentence says to do into steps."""

import re
from typing import Any

from lark import Token
from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Cue, Moment, Shown, Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.motions import Motions, Steps
from netgent.workflow.phrases import IT, Part, UnreadableError, first, meaning, meant, role
from netgent.workflow.values import PLACEHOLDER
from netgent.workflow.words import canonical

_ANY_FIELD = Target("field", kind="field", guessed=True)
_MOST_PAGES = s.Amount(1000)


def field_for(name: str) -> Target:
    words = " ".join(name.strip("{}").replace("-", "_").split("_"))
    return Target(words, words, "field", guessed=True)


def _as_field(target: Target) -> Target:
    if target.kind in ("dialog", "form", "page"):
        raise UnreadableError
    if target.kind == "item" and not target.quoted:
        return Target(target.phrase, target.phrase, scope=target.scope)
    return target


class Acts(Motions):
    def text_of(self, parts: list[Any], target: Target | None) -> str:
        """Bare words may name a parameter. Those that name the field are no value."""
        if (text := role("value", parts, role("literal", parts))) is not None:
            return str(text)
        bare: str = role("bare", parts)
        if param := self.param_named(bare):
            return param
        if target is None or set(canonical(bare)) & set(canonical(target.phrase)):
            raise UnreadableError
        return bare

    def act(self, parts: list[Any]) -> Steps:
        return [self._with_names(step) for step in parts[0]]

    def _with_names(self, step: s.Step) -> s.Step:
        """With no article, the word for a kind of thing is a name: "Go to Movies"."""

        def named(target: Target) -> Target:
            articles = "|".join(lexicon().words["the"])
            described = re.search(rf"\b({articles}) {re.escape(target.phrase)}", self.source, re.I)
            if target.label or target.nth is not None or target.starts or target.ends or described:
                return target
            word = target.phrase.split()[0] if target.scope else target.phrase
            return replace(target, label=word, kind="", noun="") if target.kind else target

        if isinstance(step, s.Click):
            return replace(step, target=named(step.target))
        return replace(step, option=named(step.option)) if isinstance(step, s.Choose) else step

    def navigate(self, parts: list[Part]) -> Steps:
        return [s.Navigate(parts[0].value)]

    def nothing(self, _: list[Any]) -> Steps:
        return []

    def open_in_tab(self, parts: list[Any]) -> Steps:
        if url := role("url", parts):
            return [s.Travel("open_tab"), s.Navigate(url)]
        return [s.Click(parts[0], "new_tab")]

    def travel(self, parts: list[Token]) -> Steps:
        way: Any = meant("travel", parts)
        return [s.Travel(way)]

    def click(self, parts: list[Target]) -> Steps:
        if parts[0].every:
            raise UnreadableError
        return [s.Click(parts[0])]

    def go(self, parts: list[Target]) -> Steps:
        target = parts[0]
        # "Switch to the second tab" may mean the browser's or the page's.
        by_place = target.kind == "tab" and target.nth and "switch" in self.source.lower()
        if target.every or by_place:
            raise UnreadableError
        if param := PLACEHOLDER.fullmatch(target.label):
            named_so = {"url", "uri", "link", "website", "site"} & set(param[1].lower().split("_"))
            if named_so or self.params.get(param[1], "").startswith(("http://", "https://", "/")):
                return [s.Navigate(target.label)]
        return [s.Click(target)]

    def gesture(self, parts: list[Any]) -> Steps:
        how: Any = meant("gesture", parts)
        return [s.Click(parts[1], how)]

    def find(self, parts: list[Target]) -> Steps:
        return [s.Scroll(target=parts[0])]

    def command(self, parts: list[Any]) -> Steps:
        said, thing = parts[0].lower(), first(Target, parts)
        verb = meaning(said, "command")
        verb = said.removesuffix(" to") if verb == "itself" else verb
        if thing is None:
            return [s.Click(Target(verb, verb))]
        if thing.every and verb in ("accept", "reject"):
            return [s.Click(Target(f"{verb} all {thing.phrase}", verb, noun=f"all {thing.phrase}"))]
        if thing.every:
            raise UnreadableError
        particular = thing.quoted or thing.nth is not None or thing.scope or thing == IT
        named = thing.label[:1].isupper() and thing.kind != "dialog"
        if verb in ("create", "add", "start", "run", "post", "send") and thing.quoted:
            raise UnreadableError
        answers = verb in ("accept", "confirm", "close", "cancel", "reject")
        if answers and (thing.kind == "dialog" or thing == IT):
            button = Target(verb, verb, noun=thing.label, scope=thing)
            return [s.Answer(verb in ("accept", "confirm"), button)]
        if particular or named:
            return [s.Click(Target(f"{verb} {thing.phrase}", verb, scope=thing))]
        return [
            s.Click(Target(f"{verb} {thing.phrase}", verb, noun=thing.phrase, place=thing.place))
        ]

    def typing(self, parts: list[s.Step]) -> Steps:
        return parts

    def named_as(self, parts: list[Part]) -> s.Step:
        return self.named_entry(parts)

    def entry(self, parts: list[Any]) -> s.Step:
        if isinstance(parts[0], s.Type):
            return parts[0]
        return s.Type(self.text_of(parts, parts[1]), _as_field(parts[1]))

    def filling(self, parts: list[Any]) -> s.Step:
        return s.Type(self.text_of(parts, parts[0]), _as_field(parts[0]))

    def bare_entry(self, parts: list[Any]) -> s.Step:
        text = self.text_of(parts, None)
        return s.Type(text, field_for(text) if PLACEHOLDER.fullmatch(text) else _ANY_FIELD)

    def named_entry(self, parts: list[Any]) -> s.Step:
        into = first(Target, parts) or _ANY_FIELD
        if not into.label and into.nth is None:
            into = replace(field_for(parts[0].value), every=into.every, scope=into.scope)
        return s.Type(role("literal", parts), into)

    def complete(self, parts: list[Any]) -> Steps:
        if "starts" not in parts[1]:
            raise UnreadableError
        suggestion = Target("suggestion", kind="option", nth=1, **parts[1])
        return [s.Type(parts[1]["starts"], _ANY_FIELD), s.Choose(suggestion)]

    def clear(self, parts: list[Target]) -> Steps:
        if parts[0].kind != "field":
            return [s.Click(Target(f"clear {parts[0].phrase}", "clear", noun=parts[0].phrase))]
        return [s.Type("", parts[0])]

    def search(self, parts: list[Any]) -> Steps:
        box = first(Target, parts)
        box = box if box and box.kind == "field" else field_for("search")
        return [s.Type(self.text_of(parts, box), box), s.Submit(search=True)]

    search_in = search

    def post(self, parts: list[Any]) -> Steps:
        box = first(Target, parts) or field_for(role("word", parts, "message"))
        if box.kind != "field":
            box = field_for("message") if "chat" in canonical(box.phrase) else IT
        if box == IT:
            raise UnreadableError
        return [s.Type(role("literal", parts), box), s.Submit()]

    say = post

    def credential(self, parts: list[Part]) -> s.Step:
        name = role("label", parts) or role("word", parts)
        text = role("literal", parts) or role("bare", parts) or self.param_named(name)
        if not text:
            raise UnreadableError
        guess = name or (text if PLACEHOLDER.fullmatch(text) else "")
        return s.Type(text, field_for(guess))

    def sign_in(self, parts: list[Any]) -> Steps:
        given = [part for part in parts if isinstance(part, s.Type)]
        secret = [canonical(step.target.label)[-1:] in (("password",), ("pin",)) for step in given]
        if len(given) == 1 and not given[0].target.label:
            raise UnreadableError
        if len(given) == 2 and not secret[0]:
            account = given[0].target.label
            account = account if "email" in canonical(account) else "username"
            key = given[1].target if secret[1] else field_for("password")
            given = [replace(given[0], target=field_for(account)), replace(given[1], target=key)]
        return [*given, s.Submit()]

    def chord(self, parts: list[Token]) -> Part:
        if parts[0].type == "QUOTED_KEY":
            return self._keys(parts[0][1:-1].split("+"))
        return self._keys(list(parts))

    def _keys(self, names: list[str]) -> Part:
        tables = lexicon().meanings
        known = tables["modifier"] | tables["key"] | tables["named_key"]
        keys = [known.get(n.lower(), n.lower() if len(n) == 1 else n) for n in names]
        if keys[-1] not in known.values() and not re.fullmatch(r".|F\d\d?", keys[-1]):
            raise UnreadableError
        return Part("keys", "+".join(keys))

    def press(self, parts: list[Any]) -> Steps:
        return [s.Press(parts[0].value, first(Target, parts))]

    def press_named(self, parts: list[Token]) -> Steps:
        return self.press([self._keys([parts[0].strip("\"'`")])])

    def submit(self, parts: list[Target]) -> Steps:
        if parts and (parts[0].quoted or parts[0].scope):
            raise UnreadableError
        return [s.Submit()]

    def choose(self, parts: list[Any]) -> Steps:
        holder = first(Target, parts)
        chosen: Steps = []
        for option in role("targets", parts):
            within = holder or option.scope
            chosen.append(s.Choose(replace(option, scope=None), within))
        return chosen

    choose_from = choose

    def assign(self, parts: list[Target]) -> Steps:
        holder, option = parts
        if option.scope:
            raise UnreadableError
        return [s.Choose(option, holder)]

    def tick(self, parts: list[Any]) -> Steps:
        return [s.Tick(target, meant("tick", parts) == "on") for target in role("targets", parts)]

    def switch(self, parts: list[Any]) -> Steps:
        return [s.Tick(parts[0], meant("switch", parts) == "on")]

    def upload(self, parts: list[Any]) -> Steps:
        file = parts[0].value
        if parts[0].role == "bare" and "." not in file:
            raise UnreadableError
        return [s.Upload(file, first(Target, parts) or _ANY_FIELD)]

    def expect(self, parts: list[Cue]) -> Steps:
        return [s.Expect(parts[0])]

    def ensure(self, parts: list[Cue]) -> Steps:
        cue = parts[0]
        if isinstance(cue, Shown) and cue.status in ("checked", "unchecked"):
            return [s.Tick(cue.target, cue.status == "checked")]
        commands: dict[str, Any] = {
            "playing": "play",
            "paused": "pause",
            "muted": "mute",
            "unmuted": "unmute",
        }
        if isinstance(cue, Shown) and cue.status in commands:
            return [s.Media(commands[cue.status])]
        return self.expect(parts)

    def awaited(self, parts: list[Any]) -> Steps:
        if parts[-1] == Moment("start"):
            raise UnreadableError
        return [s.Expect(parts[-1], patient=True, seconds=role("seconds", parts))]

    def answer(self, parts: list[Any]) -> Steps:
        if parts[0].kind != "dialog":
            raise UnreadableError
        return [s.Answer(True, Target("ok", "ok", scope=parts[0]), self.text_of(parts, parts[0]))]

    def pages(self, parts: list[s.Amount]) -> Part:
        return Part("pages", parts[0] if parts else _MOST_PAGES)

    def extract(self, parts: list[Any]) -> Steps:
        pages = role("pages", parts)
        return [
            s.Extract(replace(subject, every=subject.every or subject.phrase.endswith("s")), pages)
            for subject in role("targets", parts)
        ]

    def screenshot(self, _: list[Any]) -> Steps:
        return [s.Screenshot()]

    def stop(self, _: list[Any]) -> Steps:
        return [s.Stop()]

    def fail(self, parts: list[Any]) -> Steps:
        return [s.Stop(parts[0].value if parts else "the workflow says to fail here")]
