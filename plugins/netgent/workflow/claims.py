"""Turns what a sentence claims of a page into cues."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.building import Part, first, is_among, meant, role, roles
from netgent.workflow.cues import (
    All,
    Cue,
    Detected,
    Either,
    Moment,
    Not,
    Reported,
    Says,
    Selected,
    Shown,
    Target,
)
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.phrases import IT, Phrases
from netgent.workflow.tokens import Token
from netgent.workflow.words import canonical, word_set

PLAYER = Target("player", kind="player")
_OF_PLAYERS = ("playing", "paused", "ended", "muted", "unmuted", "buffering")


def all_of(cues: list[Cue]) -> Cue:
    return cues[0] if len(cues) == 1 else All(tuple(cues))


def _signed(cue: Cue, parts: list[Any]) -> Cue:
    negations = len(roles("negation", parts) + roles("no", parts))
    if negations > 1 or (negations and isinstance(cue, All)):
        raise UnreadableError
    return _absent(cue) if negations else cue


def _absent(cue: Cue) -> Cue:
    """No page has "the deleted post" or "new items" so named, so their absence proves nothing."""
    words = cue.target.label.split() if isinstance(cue, Shown) and not cue.target.quoted else []
    if any(is_among(word, "vague") or re.fullmatch(r"[a-z]{3,}ed", word) for word in words):
        raise UnreadableError
    return Not(cue)


def _shown(target: Target) -> Cue:
    if target.selector:
        return Selected(target.selector)
    if target.nth == 0:
        target = replace(target, nth=None)
    if is_among(target.phrase.rpartition(" ")[2], "also_places") and not target.quoted:
        target = replace(target, kind="", label=target.phrase)
    if target.kind == "page" and target.nth is not None and not target.label:
        raise UnreadableError
    asks = target.label.endswith("?") and target.kind == "field"
    if target.quoted and (target.kind in ("", "text", "message") or asks) and not target.scope:
        texts = tuple(Says(text) for text in dict.fromkeys((target.label, *target.others)))
        return Either(texts) if texts[1:] else texts[0]
    if not (target.kind or target.scope) and (
        said := re.fullmatch(r"(?:text|words?) (.+)", target.label)
    ):
        return Says(said[1])
    if target.kind == "page" and target.scope:
        # Nothing holds a page, so this says what it is about.
        about = [Says(target.scope.label)] if target.scope.quoted else []
        return all_of([Shown(replace(target, scope=None, phrase=f"{target.label} page")), *about])
    medium = target.noun in ("video", "stream") and target.label.lower() in ("", "live")
    if target.kind == "item" and medium and target.nth is None and not target.every:
        return Shown(target if target.phrase[-1] == "s" else PLAYER)
    return Shown(target)


def _is_place(target: Target) -> bool:
    named = target.label.split(" ")[-1]
    return target.kind in ("page", "form", "player", "list") or is_among(named, "places")


class Claims(Phrases):
    def when(self, parts: list[Cue]) -> Cue:
        return parts[0]

    def cue(self, parts: list[Cue]) -> Cue:
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def both(self, parts: list[Cue]) -> Cue:
        return all_of(list(dict.fromkeys(parts)))

    def detected(self, parts: list[Any]) -> Cue:
        return Detected(parts[0][1:-1], tuple(roles("literal", parts)))

    def starting(self, _: list[Any]) -> Cue:
        # These may as well come later.
        later = re.search(r"(?i)page is empty|new tab (opens|has opened)", self.written)
        if later and "browser" not in self.written.lower():
            raise UnreadableError
        return Moment("start")

    def says(self, parts: list[Any]) -> Cue:
        texts: list[Cue] = [Says(text) for text in roles("literal", parts)]
        either = bool(role("alternatively", parts))
        if either and role("also", parts):
            raise UnreadableError
        return _signed(Either(tuple(texts)) if either else all_of(texts), parts)

    def says_unquoted(self, parts: list[Part]) -> Cue:
        if not parts[0].value[0].isupper():
            raise MisfitError
        return Says(parts[0].value)

    def match(self, parts: list[Token]) -> Part:
        return Part("match", parts[0].meaning)

    def address_is(self, parts: list[Any]) -> Cue:
        how = role("match", parts, "url")
        urls = [str(part) for part in parts if isinstance(part, Token) and part.type == "URL"]
        text = next(iter(urls + roles("url", parts) + roles("literal", parts)), None)
        if text is None and how == "url_end" and "end" not in self.written.lower():
            raise MisfitError
        text = text or role("bare", parts)
        if role("url", parts):
            # An address that was written without its scheme or "www" may have either.
            text = text if "://" in self.written else text.partition("://")[2] or text
        if "*" in text.strip("*") or not text.strip("*"):
            raise UnreadableError
        if text.endswith("*"):
            how = "url" if text.startswith(("*", "/")) else "url_start"
        if how == "url_start" and not re.match(r"https?://|\{\{", text):
            how = "url"
        return _signed(Says(text.strip("*"), how), parts)

    def title_is(self, parts: list[Any]) -> Cue:
        if not (self.written.endswith(tuple("\"'`}")) or parts[-1].value[0].isupper()):
            raise MisfitError
        return _signed(Says(parts[-1].value, "title"), parts)

    def things(self, parts: list[Part]) -> Part:
        # Which is "my comment", or "the one", no page says.
        own = re.match(r"(?i)(my|our) ", self.written) and parts[0].value[0].kind == "item"
        if own or any(target.phrase == "one" for target in parts[0].value):
            raise UnreadableError
        return Part("things", (parts[0].value, [_shown(target) for target in parts[0].value]))

    def including(self, parts: list[Any]) -> Part:
        if parts[0].phrase == "one":
            raise UnreadableError
        inner = [_shown(target) for target in role("targets", parts, parts[-1:])]
        return Part("things", ((parts[0],), [_shown(parts[0]), _signed(all_of(inner), parts)]))

    def including_shown(self, parts: list[Any]) -> Cue:
        if not _is_place(parts[0]):
            raise MisfitError
        return all_of(self.including(parts).value[1])

    def page(self, parts: list[Part]) -> Part:
        if not all(map(_is_place, parts[0].value[0])):
            raise MisfitError
        return parts[0]

    def shown(self, parts: list[Any]) -> Cue:
        (targets, cues), scope = role("things", parts), first(Target, parts)
        named = all(t.kind or t.quoted or _is_place(t) or self.is_name(t.label) for t in targets)
        if re.match(r"(?i)(at|on|in) (?!the |an? )", self.written) and not named:
            raise MisfitError
        if scope and is_among(scope.phrase, "abstractions"):
            raise MisfitError
        if scope and scope.kind != "page":
            cues = [Shown(replace(t, scope=scope)) for t in targets if not t.scope]
            if len(cues) != len(role("things", parts)[1]):
                raise UnreadableError
        return _signed(all_of(cues), parts)

    def bare(self, parts: list[Any]) -> Cue:
        targets, cues = role("things", parts)
        if not all(target.kind or target.quoted or _is_place(target) for target in targets):
            raise MisfitError
        scopes = [target.scope for target in targets if target.scope]
        if not all(scope.quoted or scope.kind or _is_place(scope) for scope in scopes):
            raise MisfitError
        return _signed(all_of(cues), parts)

    def at_least(self, parts: list[Any]) -> Cue:
        count, thing = parts[:2]
        if count.times != "1" or thing.nth is not None:
            raise UnreadableError
        return _signed(Shown(replace(thing, nth=int(count.value))), parts)

    def asks(self, parts: list[Any]) -> Cue:
        # The browser's own prompts never show: it grants the camera and microphone itself.
        if re.match(r"(?i)(the )?browser", self.written):
            raise UnreadableError
        if chosen := role("choosing", parts):
            return _signed(Shown(Target(f"{chosen} page", chosen, "page")), parts)
        fields: list[Cue] = [Shown(target, "asked") for target in role("targets", parts)]
        return _signed(all_of(fields), parts)

    def choosing(self, parts: list[Target]) -> Part:
        return Part("choosing", parts[0].phrase)

    def offers(self, parts: list[Any]) -> Cue:
        holder, matter = parts[0], role("literal", parts)
        if holder.kind != "dialog" or holder.label or holder.scope:
            raise MisfitError
        return _signed(Shown(replace(holder, label=matter, phrase=self.written)), parts)

    def status(self, parts: list[Any]) -> Cue:
        status, target = meant("status", parts), first(Target, parts)
        if status in _OF_PLAYERS:
            # What "it" is shows only in the rest of the sentence.
            said = canonical(self.sentence.text if target == IT else target.label if target else "")
            if not word_set("adverts").isdisjoint(said):
                advert = Shown(PLAYER, "advertising")
                if status not in ("playing", "ended"):
                    raise UnreadableError
                return _signed(advert if status == "playing" else Not(advert), parts)
            plays = status != "ended" or not (word_set("played") | {"play", "watch"}).isdisjoint(
                said
            )
            medium = not target or (target == IT and plays) or target.kind == "player"
            if not (medium or (target and is_among(target.noun, "played"))):
                # "The meeting has started" is not known from a player.
                raise MisfitError
            target = PLAYER
        elif not target:
            raise UnreadableError
        elif status == "checked" and target.kind in ("page", "dialog", "form", "player"):
            status = ""
        return _signed(Shown(target, status), parts)

    def gone(self, parts: list[Target]) -> Cue:
        return _absent(_shown(parts[0]))

    def holds(self, parts: list[Any]) -> Cue:
        text, holder = role("literal", parts), parts[0]
        if holder.kind in ("page", "message", "text"):
            return _signed(Says(text), parts)
        if holder.kind in ("heading", "button", "link") and not holder.label:
            return _signed(Shown(replace(holder, phrase=text, label=text, quoted=True)), parts)
        return _signed(Shown(Target(text, text, "text", quoted=True, scope=holder)), parts)

    def holds_unquoted(self, parts: list[Any]) -> Cue:
        if not self.is_name(parts[1].value):
            raise MisfitError
        return self.holds(parts)

    def reported(self, parts: list[Any]) -> Cue:
        active = re.search(rf"(?i)\b(has|have) {parts[-1]}", self.written)
        if not is_among(parts[-1], "deeds") or (active and not parts[-1].startswith("comp")):
            raise MisfitError
        return Reported(parts[-1].lower())

    def moment(self, parts: list[Any]) -> Cue:
        moment = meant("moment", parts)
        return _signed(
            Not(Moment("signed_in")) if moment == "signed_out" else Moment(moment), parts
        )
