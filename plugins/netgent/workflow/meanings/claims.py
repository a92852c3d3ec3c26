"""Turns claims about the state of a thing or of the run into cues, and joins cues."""

import re
from typing import Any

from netgent.workflow.cues import Cue, Detected, Either, Moment, Not, Shown, Target
from netgent.workflow.meanings.building import Part, is_among, meant, role, roles
from netgent.workflow.meanings.sayings import all_of, signed
from netgent.workflow.meanings.sights import PLAYER, Sights
from netgent.workflow.meanings.targets import IT
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.values import find_all, rewrite
from netgent.workflow.words import canonical, word_set

_OF_PLAYERS = ("playing", "paused", "ended", "muted", "unmuted", "buffering", "fullscreen")


def _is_on_air(target: Target) -> bool:
    """That a programme "is on" says nothing of a switch."""
    head = canonical(target.phrase)[-1:]
    return head != ("video",) and not (word_set("played") | word_set("adverts")).isdisjoint(head)


class Claims(Sights):
    def when(self, parts: list[Cue]) -> Cue:
        return parts[0]

    def cue(self, parts: list[Cue]) -> Cue:
        # In "a meeting number or link", the second is no claim of its own.
        last = parts[-1]
        if (
            parts[1:]
            and isinstance(last, Shown)
            and re.search(r"(?i) or (\w+$|more )", self.written)
        ):
            raise MisfitError
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def both(self, parts: list[Any]) -> Cue:
        claims = parts[:1]
        for claim in parts[1:]:
            # "The player is shown but paused" speaks of one thing twice.
            subject = next(find_all(Target, claims[-1]), IT)
            if isinstance(claim, Part):
                claim = self._with_status(claim.value[0], subject, claim.value[1])
            claims.append(rewrite(Target, lambda t, meant=subject: meant if t == IT else t, claim))  # type: ignore[misc]
        if Moment("start") in claims:
            claims = [claim for claim in claims if claim != Moment("loaded")]
            # In "the page is open but nothing is typed", the run is not starting.
            if any(isinstance(claim, Shown | Not) for claim in claims):
                raise UnreadableError
        return all_of(list(dict.fromkeys(claims)))

    def elided(self, parts: list[Any]) -> Part:
        return Part("elided", (meant("status", parts), parts))

    def detected(self, parts: list[Any]) -> Cue:
        return Detected(parts[0][1:-1], tuple(roles("literal", parts)))

    def starting(self, _: list[Any]) -> Cue:
        # These may as well come later.
        later = re.search(
            r"(?i)page is empty|new tab (opens|has opened)|no url (as )?trigger|nothing happens$",
            self.written,
        )
        if later and "browser" not in self.written.lower():
            raise UnreadableError
        return Moment("start")

    def player_was(self, parts: list[Part]) -> Cue:
        if (status := role("was", parts)) not in ("playing", "paused", "buffering"):
            raise MisfitError
        return signed(Shown(PLAYER, status), parts)

    def status(self, parts: list[Any]) -> Cue:
        status, targets = meant("status", parts), role("targets", parts, (None,))
        if targets[1:] and (
            status in _OF_PLAYERS or not re.search(r"(?i) (are|both)\b", self.written)
        ):
            raise MisfitError
        return all_of([self._with_status(status, target, parts) for target in targets])

    def _with_status(self, status: str, target: Target | None, parts: list[Any]) -> Cue:
        of_sound = re.search(r"(?i)\bsound is (on|off)$", self.written)
        if of_sound:
            status, target = "unmuted" if status == "checked" else "muted", None
        if status in _OF_PLAYERS:
            # What "it" is shows only in the rest of the sentence.
            said = canonical(self.sentence.text if target == IT else target.label if target else "")
            if not word_set("adverts").isdisjoint(said):
                advert = Shown(PLAYER, "advertising")
                if status not in ("playing", "ended"):
                    raise UnreadableError
                return signed(advert if status == "playing" else Not(advert), parts)
            plays = status != "ended" or not (word_set("played") | {"play", "watch"}).isdisjoint(
                said
            )
            medium = not target or (target == IT and plays) or target.kind == "player"
            of_page = target and target.kind == "page" and is_among(target.label, "played")
            # Only media "is playing", whatever it is called.
            timed = target and status == "playing" and is_among(target.phrase, "of_time")
            timed = timed or bool(re.search(r"(?i) (is|starts?|started) playing", self.written))
            medium = medium or bool(of_page or timed)
            if target and target.label.lower().startswith("next"):
                raise UnreadableError
            if not (medium or (target and is_among(target.noun, "played"))):
                # "The meeting has started" is not known from a player.
                raise MisfitError
            target = PLAYER
        elif (
            not target
            or (
                status == "checked"
                and re.search(r"(?i)\b(active|highlighted)\b", self.written)
                and target.kind in ("button", "field")
            )
            or (status == "checked" and _is_on_air(target))
        ):
            raise UnreadableError
        elif status == "checked" and target.kind in ("page", "dialog", "form", "player"):
            status = ""
        return signed(Shown(target, status), parts)

    def moment(self, parts: list[Any]) -> Cue:
        moment = meant("moment", parts)
        # Alone, "login" is a page, and not what has happened.
        said = re.escape(self.written)
        noun = re.fullmatch(r"(?i)(log|sign).?(in|out)|authentication", self.written)
        if noun and not re.search(rf"(?i)\b(after|for|upon|on|once) {said}", self.sentence.text):
            raise MisfitError
        return signed(Not(Moment("signed_in")) if moment == "signed_out" else Moment(moment), parts)
