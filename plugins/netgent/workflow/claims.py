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
from netgent.workflow.lexicon import lexicon
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.phrases import IT, Phrases, without_owner
from netgent.workflow.steps import Amount
from netgent.workflow.tokens import Token
from netgent.workflow.values import find_all, rewrite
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
    target = without_owner(target)
    words = target.label.lower().split()
    if words and not target.quoted:
        # These are not the names of things, so the sentence was cut in the wrong place.
        tables = lexicon().meanings
        stray = any(target.label.lower() in tables[name] for name in ("status", "ordinal", "unit"))
        if not target.kind and (stray or words[0] == "i" or {"the", "a", "an"} & {*words}):
            raise MisfitError
        if target.kind == "page" and any(is_among(word, "of_the_browser") for word in words):
            raise UnreadableError
        if target.kind in ("page", "") and all(is_among(word, "unfixed") for word in words):
            raise UnreadableError
    if target.nth == 0:
        target = replace(target, nth=None)
    if is_among(target.phrase.rpartition(" ")[2], "also_places") and not target.quoted:
        target = replace(target, kind="", label=target.phrase)
    last = target.phrase.rpartition(" ")[2].lower() if target.label and not target.scope else ""
    if last == "window" and target.kind == "page":
        return Either((Shown(replace(target, kind="dialog")), Shown(target)))
    if last == "timeline" or (last == "bar" and target.kind == "field" and "search" not in words):
        target = replace(target, kind="list" if last == "timeline" else "section")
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
        # In "a meeting number or link", the second is no claim of its own.
        last = parts[-1]
        if parts[1:] and isinstance(last, Shown) and re.search(r"(?i) or \w+$", self.written):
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
        return all_of(list(dict.fromkeys(claims)))

    def elided(self, parts: list[Any]) -> Part:
        return Part("elided", (meant("status", parts), parts))

    def refused(self, _: list[Any]) -> Cue:
        return Shown(Target("error", kind="message", noun="error"))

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
        if not text.strip("*") or re.search(r"[\\^$]", text):
            raise UnreadableError
        if "*" in text.strip("*"):
            return _signed(all_of([Says(each, "url") for each in text.split("*") if each]), parts)
        if text.endswith("*"):
            how = "url" if text.startswith(("*", "/")) else "url_start"
        if how == "url_start" and not re.match(r"https?://|\{\{", text):
            how = "url"
        return _signed(Says(text.strip("*"), how), parts)

    def title_is(self, parts: list[Any]) -> Cue:
        if not (re.search("[\"'`}]", self.written) or parts[-1].value[0].isupper()):
            raise MisfitError
        return _signed(Says(parts[-1].value, "title"), parts)

    def things(self, parts: list[Part]) -> Part:
        if parts[0].role == "things":
            return parts[0]
        # Which is "my comment", or "the one", no page says.
        own = re.match(r"(?i)(my|our) ", self.written) and parts[0].value[0].kind == "item"
        if own or any(target.phrase == "one" for target in parts[0].value):
            raise UnreadableError
        return Part("things", (parts[0].value, [_shown(target) for target in parts[0].value]))

    def including(self, parts: list[Any]) -> Part:
        if parts[0].phrase == "one":
            raise UnreadableError
        inner = things[1] if (things := role("things", parts)) else [_shown(parts[-1])]
        return Part("things", ((parts[0],), [_shown(parts[0]), _signed(all_of(inner), parts)]))

    def including_shown(self, parts: list[Any]) -> Cue:
        holder = parts[0]
        if _is_place(holder) or holder.kind in ("dialog", "section", "menu", "table", "item"):
            return all_of(self.including(parts).value[1])
        # What a site shows, the page shows.
        if (
            holder.kind
            or holder.scope
            or not re.search(rf"(?i)(^|if |when ){re.escape(holder.phrase)} ", self.sentence.text)
            or not holder.label[:1].isupper()
        ):
            raise MisfitError
        return all_of(role("things", parts)[1])

    def page(self, parts: list[Part]) -> Part:
        if not all(map(_is_place, parts[0].value[0])):
            raise MisfitError
        return parts[0]

    def shown(self, parts: list[Any]) -> Cue:
        (targets, cues), scope = role("things", parts), first(Target, parts)
        named = all(t.kind or t.quoted or _is_place(t) or self.is_name(t.label) for t in targets)
        if re.match(r"(?i)(at|on|in) (?!the |an? |least )", self.written) and not named:
            raise MisfitError
        if scope and is_among(scope.phrase, "abstractions"):
            raise MisfitError
        if scope and scope.phrase.lower().endswith(" view"):
            raise UnreadableError
        if scope and scope.kind != "page":
            cues = [Shown(replace(t, scope=scope)) for t in targets if not t.scope]
            if len(cues) != len(role("things", parts)[1]):
                raise UnreadableError
        return _signed(all_of(cues), parts)

    def page_at(self, parts: list[Any]) -> Cue:
        return all_of([self.shown(parts), self.address_is(parts)])

    def player_was(self, parts: list[Part]) -> Cue:
        if parts[0].value not in ("playing", "paused", "buffering"):
            raise MisfitError
        return Shown(PLAYER, parts[0].value)

    def located(self, parts: list[Any]) -> Cue:
        controls = (t.quoted or t.kind not in ("", "page") for t in role("things", parts)[0])
        if not (all(controls) and parts[-1].kind):
            raise MisfitError
        return self.shown(parts)

    def bare(self, parts: list[Any]) -> Cue:
        targets, cues = role("things", parts)
        known = (target.kind or target.quoted or _is_place(target) for target in targets)
        if not (all(known) or (role("no", parts) and " " not in targets[0].label)):
            raise MisfitError
        scopes = [target.scope for target in targets if target.scope]
        if not all(scope.quoted or scope.kind or _is_place(scope) for scope in scopes):
            raise MisfitError
        return _signed(all_of(cues), parts)

    def at_least(self, parts: list[Any]) -> Part:
        count, thing = first(Amount, parts), parts[-1]
        assert count
        least = meant("at_least", parts) or role("or_more", parts)
        # "Until 50 posts have loaded" is met by 51, but "the cart has 2 items" is not by 3.
        waited_for = re.search(rf"(?i)\b(until|till) {re.escape(self.written)}", self.sentence.text)
        if not (least or (waited_for and count.value > 1)):
            raise MisfitError
        if count.times != "1" or thing.nth is not None:
            raise UnreadableError
        thing = replace(thing, nth=int(count.value) + int(meant("at_least", parts) or 0))
        return Part("things", ((thing,), [Shown(thing)]))

    def asks(self, parts: list[Any]) -> Cue:
        # The browser's own prompts never show: it grants the camera and microphone itself.
        if re.match(r"(?i)(the )?(browser|chrome)", self.written):
            raise UnreadableError
        if chosen := role("choosing", parts):
            return _signed(Shown(Target(f"{chosen} page", chosen, "page")), parts)
        if either := role("label", parts):
            names = tuple(either.split(" or "))
            return _signed(Shown(Target(either, either, others=names), "asked"), parts)
        fields: list[Cue] = [
            Says(t.label) if t.quoted and t.label.endswith("?") else Shown(t, "asked")
            for t in role("targets", parts)
        ]
        return _signed(all_of(fields), parts)

    def choosing(self, parts: list[Target]) -> Part:
        return Part("choosing", parts[0].phrase)

    def offers(self, parts: list[Any]) -> Cue:
        holder, matter = parts[0], role("literal", parts)
        if holder.kind != "dialog" or holder.label or holder.scope:
            raise MisfitError
        return _signed(Shown(replace(holder, label=matter, phrase=self.written)), parts)

    def status(self, parts: list[Any]) -> Cue:
        status, targets = meant("status", parts), role("targets", parts, (None,))
        if targets[1:] and (
            status in _OF_PLAYERS or not re.search(r"(?i) (are|both)\b", self.written)
        ):
            raise MisfitError
        return all_of([self._with_status(status, target, parts) for target in targets])

    def _with_status(self, status: str, target: Target | None, parts: list[Any]) -> Cue:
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
            of_page = target and target.kind == "page" and is_among(target.label, "played")
            timed = target and status == "playing" and is_among(target.phrase, "of_time")
            medium = medium or bool(of_page or timed)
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
        text, holder = role("literal", parts, role("figure", parts)), parts[0]
        if role("figure", parts) and holder.kind in ("page", "item", "list", "table"):
            raise MisfitError
        if holder.kind in ("page", "message", "text"):
            return _signed(Says(text), parts)
        if holder.kind in ("heading", "button", "link") and not holder.label:
            return _signed(Shown(replace(holder, phrase=text, label=text, quoted=True)), parts)
        return _signed(Shown(Target(text, text, "text", quoted=True, scope=holder)), parts)

    def is_named(self, parts: list[Any]) -> Cue:
        if parts[0].kind not in ("heading", "button", "link", "message", "text", ""):
            raise MisfitError
        return self.holds(parts)

    def holds_unquoted(self, parts: list[Any]) -> Cue:
        if not self.is_name(parts[1].value):
            raise MisfitError
        return self.holds(parts)

    def reported(self, parts: list[Any]) -> Cue:
        active = re.search(rf"(?i)\b(has|have) {parts[-1]}", self.written)
        if not is_among(parts[-1], "deeds") or (active and not parts[-1].startswith("comp")):
            raise MisfitError
        # A download or a stream is not known by what a page says, nor what "can be" done.
        of_media = is_among(parts[0].noun, "played") and parts[-1].lower() == "live"
        if of_media or re.search(r"(?i)\b(download|pdf|can|may|might|will)\b", self.written):
            raise MisfitError
        return Reported(parts[-1].lower())

    def moment(self, parts: list[Any]) -> Cue:
        moment = meant("moment", parts)
        return _signed(
            Not(Moment("signed_in")) if moment == "signed_out" else Moment(moment), parts
        )
