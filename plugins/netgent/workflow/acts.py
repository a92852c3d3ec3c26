"""Turns what a sentence says to do into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.building import Part, first, is_among, meant, role, roles
from netgent.workflow.cues import All, Cue, Moment, Shown, Target
from netgent.workflow.entries import as_checkbox
from netgent.workflow.extracts import Extracts
from netgent.workflow.lexicon import lexicon
from netgent.workflow.motions import Steps
from netgent.workflow.names import is_verbal_word
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.phrases import IT
from netgent.workflow.tokens import Token
from netgent.workflow.words import mentions

_MOST_UNROLLED = 30


def in_turn(counted: tuple[Target, s.Amount]) -> list[Target]:
    """The first, the second and so on."""
    target, count = counted
    if count.times != "1" or count.value > _MOST_UNROLLED:
        raise UnreadableError
    target = replace(target, noun=target.noun.removesuffix("s"))
    return [replace(target, nth=n + 1, every=False) for n in range(int(count.value))]


def _page_link(target: Target) -> Target | None:
    """ "The second page" of a list is reached by the link "2"."""
    if target.kind != "page" or target.quoted:
        return None
    if target.nth is None:
        return Target(target.label, target.label, "link") if target.label.isdecimal() else None
    if target.label or target.nth < -1 or not target.nth:
        raise UnreadableError
    number = target.number or ("last" if target.nth < 0 else str(target.nth))
    return Target(number, number, "link")


class Acts(Extracts):
    def act(self, parts: list[Any]) -> Steps:
        steps, aim = [self.with_names(step) for step in parts[0]], role("aim", parts, "")
        verb, _, rest = aim.partition(" ")
        # In "Edit the page to add a sentence", the aim is the work.
        authors = is_among(verb, "authoring") and rest.startswith(("a ", "an ", "some "))
        if authors and not self.begins_with("click"):
            raise UnreadableError
        match steps:
            case [s.Expect()] if aim and not is_among(aim, "going_on"):
                # In "Wait for the video to reach the credits", it is what is waited for.
                raise MisfitError
            case [s.Click(target, how)] if self.is_name(target.label) and not target.quoted:
                # "Ask to join" and "Not now" may be whole names.
                ending = r"(?i:to \w+( \w+)?|(for )?now|again|only|once|here|instead)$"
                if whole := re.search(rf"{re.escape(target.label)} {ending}", self.written):
                    return [s.Click(replace(target, phrase=whole[0]), how)]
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
        if self.written.lower().endswith((" and", " first")):
            raise MisfitError
        return Part("reason", self.written)

    def with_names(self, step: s.Step) -> s.Step:
        if isinstance(step, s.Click):
            return replace(step, target=self._as_name(step.target))
        if isinstance(step, s.Choose):
            return replace(step, option=self._as_name(step.option))
        return step

    def _as_name(self, target: Target) -> Target:
        """With no article, the word for a kind of thing is part of a name: "Go to Movies"."""
        articles = "|".join(lexicon().words["the"])
        before = self.written.partition(target.phrase)[0].lower()
        described = re.search(rf"\b({articles}) $", before) or re.match(
            rf"(?i)({articles}) ", target.phrase
        )
        if described or target.nth is not None or target.starts or target.ends or not target.kind:
            return target
        if not target.label:
            word = target.phrase.split()[0] if target.scope else target.phrase
            return replace(target, label=word, kind="", noun="")
        titled = self.is_name(target.label) and target.phrase.startswith(target.label)
        of_verb = target.kind == "link" and is_verbal_word(target.label.lower())
        if titled and (target.kind == "item" or of_verb) and not (target.quoted or target.scope):
            return replace(target, label=target.phrase, kind="", noun="")
        return target

    def navigate(self, parts: list[Any]) -> Steps:
        site, text = roles("word", parts), self.written.lower()
        # "Go to Sports on example.org" is two things; "the Sports page at example.org/s" is one.
        if site and re.search(r" (on|in|to|up) \S+$", text):
            raise MisfitError
        in_bar = any(phrase in text for phrase in lexicon().words["address_bar"])
        into_a_form = (
            self.begins_with("type") and text.endswith("}}") and not ("/" in text or in_bar)
        )
        if into_a_form or any(is_among(word, "verbs") for word in site):
            raise MisfitError
        return [s.Navigate(role("url", parts))]

    def bare_address(self, parts: list[Part]) -> Steps:
        # In "Open the admin, example.org/admin", it says where the admin is.
        if re.search(rf"\w, {re.escape(self.written)}", self.sentence.text):
            raise MisfitError
        return [s.Navigate(parts[0].value)]

    def permit(self, parts: list[Token]) -> Steps:
        """The browser grants the camera and microphone without asking."""
        if not parts or parts[0].meaning != "accept":
            raise UnreadableError
        return []

    def nothing(self, _: list[Any]) -> Steps:
        return []

    def open_in_tab(self, parts: list[Any]) -> Steps:
        if url := role("url", parts):
            return [s.Travel("open_tab"), s.Navigate(url)]
        return [s.Click(self.one_of(parts[0]), "new_tab")]

    def travel(self, parts: list[Token]) -> Steps:
        ways = {part.meaning for part in parts if isinstance(part, Token)}
        # "The Main tab" is one of the page's.
        if len(ways) > 1 or (
            parts[0].type == "TAB_WAY" and self.is_name(parts[0]) and " tab" in self.written
        ):
            raise MisfitError
        way: Any = ways.pop()
        text = self.written.lower()
        if way == "newest_tab" and self.begins_with("create"):
            way = "open_tab" if " the " not in text else way
        way = "open_tab" if text == "new tab" else way
        if way == "first_tab" and text.startswith("open"):
            raise MisfitError
        if text == "close the window":
            raise UnreadableError
        return [s.Travel(way)]

    def that_tab(self, parts: list[Token]) -> Steps:
        if "tab" not in self.sentence.text.lower():
            raise MisfitError
        return self.travel(parts)

    def click(self, parts: list[Target]) -> Steps:
        if parts[0].every:
            raise UnreadableError
        return [s.Click(_page_link(parts[0]) or self.one_of(parts[0]))]

    def use(self, parts: list[Target]) -> Steps:
        if parts[0].kind not in ("button", "icon", "link") or not parts[0].label:
            raise MisfitError
        return self.click(parts)

    def click_text(self, parts: list[Part]) -> Steps:
        if not self.is_name(text := parts[0].value):
            raise MisfitError
        return [s.Click(Target(text, text, quoted=True))]

    def each_command(self, parts: list[Any]) -> Steps:
        if is_among(parts[0], "removing"):
            # The second would by then be the first.
            raise UnreadableError
        return [step for item in in_turn(parts[1].value) for step in self.command([parts[0], item])]

    def each_click(self, parts: list[Part]) -> Steps:
        return [s.Click(target) for target in in_turn(parts[0].value)]

    def go(self, parts: list[Target]) -> Steps:
        target, text = parts[0], self.written.lower()
        # "Switch to the second tab" may mean the browser's or the page's.
        browsers = target.kind == "tab" and (target.nth or not target.label or "back" in text)
        another_site = re.search(r"\w (home ?page|web ?site|site)$", target.phrase.lower())
        if re.search(r"\b(url|address|window)\b|url\d*\}", text) and target.kind != "dialog":
            raise MisfitError
        if (
            re.search(r"\b(return|back)\b", text)
            and target.kind
            and not (target.label or target.nth)
        ):
            raise MisfitError
        if (browsers and not text.startswith("open")) or (
            another_site and self.is_name(target.phrase)
        ):
            raise MisfitError
        return self.click(parts)

    def gesture(self, parts: list[Any]) -> Steps:
        if parts[1].every:
            raise UnreadableError
        return [s.Click(self.one_of(parts[1]), meant("gesture", parts))]

    def saving(self, parts: list[Target]) -> Steps:
        if parts[0].every or parts[0].kind in ("page", "image", "table"):
            raise UnreadableError
        return [s.Click(self.one_of(parts[0]), "download")]

    def find(self, parts: list[Target]) -> Steps:
        # To "find a bargain" is to search and judge.
        if not (parts[0].kind or parts[0].quoted) and re.search(r"(?i) (an?|some) ", self.written):
            raise UnreadableError
        return [s.Scroll(target=self.one_of(parts[0]))]

    def command(self, parts: list[Any]) -> Steps:
        said, thing = parts[0].lower(), first(Target, parts)
        verb = said.removesuffix(" to") if parts[0].meaning == "itself" else parts[0].meaning
        chatty = said in ("ok", "okay") and self.sentence.text.lower().startswith(said)
        if chatty and not (thing and thing.kind == "dialog"):
            raise MisfitError
        # In "the button Show more", it is a name.
        if re.search(rf"\b(button|link) {re.escape(self.written)}", self.sentence.text):
            raise MisfitError
        # In "Click File, then Save changes", it is a name too.
        listed = re.search(rf"(then|>|→) {re.escape(self.written)}", self.sentence.text)
        if (
            listed
            and self.sentence.cased
            and self.is_name(self.written)
            and (not thing or self.written == f"{parts[0]} {thing.phrase}")
        ) and not (thing and (thing.quoted or thing.nth is not None or thing == IT)):
            return [s.Click(Target(self.written, self.written))]
        last = thing.label.rpartition(" ")[2].lower() if thing and not thing.quoted else ""
        if re.match(r"(?i)confirm that ", self.written) or (
            said == "leave" and last in lexicon().meanings["status"]
        ):
            raise MisfitError
        if verb == "close" and thing and (thing.kind == "tab" or self._is_device(thing)):
            raise UnreadableError
        if thing is None:
            if re.search(
                r"(?i)\b(otherwise|else|if not),? (continue|proceed)$", self.sentence.text
            ):
                return []
            return [s.Click(Target(verb, verb))]
        answers = verb in ("accept", "confirm", "close", "cancel", "reject")
        if is_among(thing.phrase, "oneself"):
            thing = Target("microphone", "microphone")
        if answers and thing.kind == "dialog" and f"{said} any " in self.written.lower():
            dialog = replace(thing, nth=None)
            answer = s.Answer(verb == "accept", Target(verb, verb, noun=thing.label, scope=dialog))
            return [s.If(Shown(dialog), (answer,), whenever=" that " in self.written.lower())]
        if thing.nth == 0 and f"{said} any " in self.written.lower():
            raise UnreadableError
        if thing.every and verb in ("accept", "reject"):
            return [s.Click(Target(f"{verb} all {thing.phrase}", verb, noun=f"all {thing.phrase}"))]
        makes = is_among(verb, "making")
        of_file = verb == "save" and (
            thing.kind == "image" or is_among(thing.phrase, "saved_as_files")
        )
        if thing.every or of_file or (makes and (thing.quoted or thing.scope)):
            raise UnreadableError
        thing = thing if makes else self.one_of(thing)
        if answers and (thing.kind == "dialog" or thing == IT):
            button = Target(verb, verb, noun="" if thing.quoted else thing.label, scope=thing)
            return [s.Answer(verb in ("accept", "confirm"), button)]
        if not thing.quoted and re.search(r" (to|for|with|by|as) ", thing.label.lower()):
            raise UnreadableError
        particular = thing.quoted or thing.nth is not None or thing == IT
        if thing.scope and not (particular or self.is_name(thing.label) or thing.kind == "item"):
            noun = thing.label or thing.kind
            return [s.Click(Target(f"{verb} {noun}", verb, noun=noun, scope=thing.scope))]
        particular = particular or bool(thing.scope)
        if particular or (self.is_name(thing.label) and self.sentence.cased):
            return [s.Click(Target(f"{verb} {thing.phrase}", verb, scope=thing))]
        return [
            s.Click(Target(f"{verb} {thing.phrase}", verb, noun=thing.phrase, place=thing.place))
        ]

    def _is_device(self, thing: Target) -> bool:
        """To "close the mic" is to mute it."""
        return thing.phrase.lower() in lexicon().words["devices"]

    def add_to(self, parts: list[Any]) -> Steps:
        thing, name = self.one_of(parts[0]), f"add to {parts[1].value}"
        if not is_among(parts[1].value, "added_to") or thing.every:
            raise UnreadableError
        particular = thing.quoted or thing.nth is not None or self.is_name(thing.label)
        return [s.Click(Target(name, name, scope=thing if particular else None))]

    def expect(self, parts: list[Cue]) -> Steps:
        if parts[0] == Moment("start"):
            raise MisfitError
        return [s.Expect(parts[0])]

    def downloaded(self, _: list[Any]) -> Steps:
        return [s.Downloaded()]

    def settle(self, _: list[Any]) -> Steps:
        return [s.Expect(Moment("loaded"), patient=True)]

    def demanded(self, parts: list[Cue]) -> Cue:
        if not re.search(r"(?i)\b(should|must)\b", self.written):
            raise MisfitError
        return parts[0]

    def ensure(self, parts: list[Cue]) -> Steps:
        cue = parts[0]
        cues = cue.cues if isinstance(cue, All) else (cue,)
        switches = [c for c in cues if isinstance(c, Shown) and c.status.endswith("checked")]
        if len(switches) == len(cues):
            return [s.Tick(as_checkbox(c.target), c.status == "checked") for c in switches]
        commands: dict[str, Any] = {
            "playing": "play",
            "paused": "pause",
            "muted": "mute",
            "unmuted": "unmute",
        }
        if isinstance(cue, Shown) and cue.status in commands:
            return [s.Media(commands[cue.status])]
        return self.expect(parts)

    def limit(self, parts: list[Part]) -> Part:
        return parts[0]

    def awaited(self, parts: list[Any]) -> Steps:
        cue = next(part for part in parts if not isinstance(part, Part))
        if cue == Moment("start"):
            raise MisfitError
        return [s.Expect(cue, patient=True, seconds=role("seconds", parts))]

    def answer(self, parts: list[Any]) -> Steps:
        if parts[0].kind != "dialog":
            raise UnreadableError
        return [s.Answer(True, Target("ok", "ok", scope=parts[0]), self.text_of(parts, parts[0]))]

    def custom(self, parts: list[Any]) -> Steps:
        return [s.Custom(parts[0][1:-1], tuple(roles("literal", parts)))]

    def screenshot(self, parts: list[Target]) -> Steps:
        return [*(s.Scroll(target=part) for part in parts if part.kind != "page"), s.Screenshot()]

    def stop(self, parts: list[Token]) -> Steps:
        if self.written.lower() == "exit" and re.search("(?i)full.?screen", self.sentence.text):
            return [s.Media("windowed")]
        marks = re.match(r"(?i)(mark|complete) (?!.*\b(workflow|run|test)\b)", self.written)
        # These are also what buttons say: "Click Next, then Finish".
        named = is_among(self.written, "last_buttons") and self.is_name(self.written)
        if (
            self.written.lower() in ("nothing else", "nothing more", "no more")
            and self.written != self.sentence.text
        ):
            raise MisfitError
        if marks or named or re.search(r"(?i)\bstop it$", self.written):
            raise UnreadableError
        reason = " ".join(parts).strip("\"'")
        if mentions(reason, "complaints") or mentions(reason, "bad_news"):
            return [s.Stop(reason)]
        if (
            re.search(r"(?i)\b(report|say)", self.written)
            and reason
            and not mentions(reason, "good_news")
        ):
            raise UnreadableError
        return [s.Stop()]

    def fail(self, parts: list[Any]) -> Steps:
        return [s.Stop(parts[0].value if parts else "the workflow says to fail here")]
