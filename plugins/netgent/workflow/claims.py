"""Turns what a sentence claims of a page into cues."""

import re
from typing import Any

from lark import Token

from netgent.workflow.cues import All, Cue, Either, Moment, Not, Reported, Says, Shown, Target
from netgent.workflow.phrases import IT, Part, Phrases, UnreadableError, first, meant, role

PLAYER = Target("player", kind="player")


def all_of(cues: list[Cue]) -> Cue:
    return cues[0] if len(cues) == 1 else All(tuple(cues))


def _signed(cue: Cue, parts: list[Any]) -> Cue:
    negations = sum(isinstance(part, Part) and part.role == "not" for part in parts)
    if negations > 1 or (negations and isinstance(cue, All)):
        raise UnreadableError
    return Not(cue) if negations else cue


def _shown(target: Target) -> Cue:
    if target.quoted and target.kind in ("", "text", "message") and not target.scope:
        return Says(target.label)
    if not (target.kind or target.scope) and (
        said := re.fullmatch(r"(?:text|words?) (.+)", target.label)
    ):
        return Says(said[1])
    if target.kind == "item" and not target.label and target.noun in ("video", "stream"):
        return Shown(PLAYER if target.nth is None and target.phrase[-1] != "s" else target)
    return Shown(target)


class Claims(Phrases):
    def when(self, parts: list[Cue]) -> Cue:
        return parts[0]

    def cue(self, parts: list[Cue]) -> Cue:
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def both(self, parts: list[Cue]) -> Cue:
        return all_of(parts)

    def negation(self, _: list[Any]) -> Part:
        return Part("not", True)

    no = negation

    def says(self, parts: list[Any]) -> Cue:
        texts: list[Cue] = [Says(p.value) for p in parts if getattr(p, "role", "") == "literal"]
        joins = {part.role for part in parts if part.role in ("and", "or")}
        if len(joins) > 1:
            raise UnreadableError
        return _signed(Either(tuple(texts)) if joins == {"or"} else all_of(texts), parts)

    def says_unquoted(self, parts: list[Any]) -> Cue:
        return Says(str(parts[0]))

    def also(self, _: list[Any]) -> Part:
        return Part("and", True)

    def alternatively(self, _: list[Any]) -> Part:
        return Part("or", True)

    def ends(self, _: list[Any]) -> Part:
        return Part("ends", True)

    def address_is(self, parts: list[Any]) -> Cue:
        text = parts[-1] if isinstance(parts[-1], Token) else parts[-1].value
        return _signed(Says(str(text), "url_end" if role("ends", parts) else "url"), parts)

    def title_is(self, parts: list[Part]) -> Cue:
        return _signed(Says(parts[-1].value, "title"), parts)

    def shown(self, parts: list[Any]) -> Cue:
        scope = first(Target, parts)
        targets = role("targets", parts)
        if targets and scope and scope.kind != "page":
            raise UnreadableError
        return _signed(all_of([_shown(target) for target in targets or parts[-1:]]), parts)

    def bare(self, parts: list[Any]) -> Cue:
        target = parts[-1]
        if not (target.kind or target.quoted):
            raise UnreadableError
        return _signed(_shown(target), parts)

    def asks(self, parts: list[Any]) -> Cue:
        fields: list[Cue] = [Shown(target, "asked") for target in role("targets", parts)]
        return _signed(all_of(fields), parts)

    def status(self, parts: list[Any]) -> Cue:
        status, target = meant("status", parts) or "", first(Target, parts)
        if status in ("playing", "paused", "ended", "muted", "unmuted"):
            if target and target != IT and target.kind not in ("item", "player"):
                if status != "playing":
                    raise UnreadableError
                return _signed(Shown(target), parts)
            target = PLAYER
        elif not target:
            raise UnreadableError
        elif status == "checked" and target.kind in ("page", "dialog", "form", "player"):
            status = ""
        return _signed(Shown(target, status), parts)

    def gone(self, parts: list[Target]) -> Cue:
        return Not(_shown(parts[0]))

    def holds(self, parts: list[Any]) -> Cue:
        text, holder = role("literal", parts), parts[0]
        if holder.kind in ("page", "message"):
            return _signed(Says(text), parts)
        return _signed(Shown(Target(text, text, "text", quoted=True, scope=holder)), parts)

    def reported(self, parts: list[Any]) -> Cue:
        return Reported(parts[-1].lower().replace("successfully", "").strip())

    def moment(self, parts: list[Any]) -> Cue:
        moment: Any = meant("moment", parts)
        return _signed(
            Not(Moment("signed_in")) if moment == "signed_out" else Moment(moment), parts
        )
