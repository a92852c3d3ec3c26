"""Turns sentences that check, wait for something or end the run into steps."""

import re
from typing import Any

from netgent.workflow import steps as s
from netgent.workflow.cues import All, Cue, Moment, Says, Shown, Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, is_among, role, roles
from netgent.workflow.meanings.choices import as_checkbox
from netgent.workflow.meanings.commands import Commands
from netgent.workflow.meanings.sayings import absent
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token
from netgent.workflow.words import mentions


class Checks(Commands):
    def expect(self, parts: list[Cue]) -> Steps:
        if parts[0] == Moment("start") or re.match(r"(?i)(confirm|check) (in|on) ", self.written):
            raise MisfitError
        return [s.Expect(parts[0])]

    def downloaded(self, _: list[Any]) -> Steps:
        return [s.Downloaded()]

    def settle(self, _: list[Any]) -> Steps:
        return [s.Expect(Moment("loaded"), patient=True)]

    def demanded(self, parts: list[Cue]) -> Cue:
        if not re.search(r"(?i)\b(should|must)\b", self.written):
            raise MisfitError
        # "The name should be Ada" may as well ask for it to be typed.
        holder = parts[0].target.scope if isinstance(parts[0], Shown) else None
        if holder and is_among(holder.phrase.rpartition(" ")[2], "fields"):
            raise UnreadableError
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

    def outwaited(self, parts: list[Any]) -> Steps:
        """ "Wait while the page loads" waits for the page, and not for it to be gone."""
        if not isinstance(parts[0], Says | Shown) or re.search(r"(?i)load(s|ing)$", self.written):
            raise UnreadableError
        return self.awaited([absent(parts[0]), *parts[1:]])

    def custom(self, parts: list[Any]) -> Steps:
        return [s.Custom(parts[0][1:-1], tuple(roles("literal", parts)))]

    def screenshot(self, parts: list[Target]) -> Steps:
        return [*(s.Scroll(target=part) for part in parts if part.kind != "page"), s.Screenshot()]

    def stop(self, parts: list[Any]) -> Steps:
        if self.written.lower() == "exit" and re.search("(?i)full.?screen", self.sentence.text):
            return [s.Media("windowed")]
        # That a name "ends with" something is no order to end.
        if self.written.lower().startswith(tuple(lexicon().meanings["affix"])):
            raise MisfitError
        marks = re.match(
            r"(?i)(mark|complete) (?!.*\b(workflow|run|test|exit|stop|terminate)\b)", self.written
        )
        if marks and not self.sentence.text.endswith(self.written):
            raise MisfitError
        # These are also what buttons say: "Click Next, then Finish".
        named = is_among(self.written, "last_buttons") and self.is_name(self.written)
        named = named and bool(re.search(r"(?i)click|press|hit|tap", self.sentence.text))
        if (
            self.written.lower() in ("nothing else", "nothing more", "no more")
            and self.written != self.sentence.text
        ):
            raise MisfitError
        if marks or named or re.search(r"(?i)\bstop (it|to \w+|the speed test)$", self.written):
            raise UnreadableError
        reason = " ".join(part for part in parts if isinstance(part, Token)).strip("\"'")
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
