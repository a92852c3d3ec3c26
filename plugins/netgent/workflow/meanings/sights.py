"""Turns claims about what a page shows or asks for into cues."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.cues import Cue, Either, Says, Selected, Shown, Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, first, is_among, meant, role
from netgent.workflow.meanings.sayings import Sayings, absent, all_of, signed
from netgent.workflow.meanings.targets import without_owner
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.steps import Amount

PLAYER = Target("player", kind="player")


def _is_typed_into(label: str) -> bool:
    return any(
        is_among(word, each) for word in label.split() for each in ("fields", "posted", "typed")
    )


def _is_definite(place: Target) -> bool:
    """Whether a page can be searched for it: "the sidebar" and "Sports", but not "editing"."""
    known = place.kind or place.quoted or _is_place(place) or not place.label.islower()
    return bool(known or is_among(place.label, "posted")) and place.nth != 0


def _shown(target: Target) -> Cue:
    if target.selector:
        return Selected(target.selector)
    target = without_owner(target)
    nameless = target.label in ("", "heading", "button")
    if target.unlike or (target.kind in ("text", "icon") and nameless):
        raise UnreadableError
    if target.scope and not _is_definite(target.scope):
        raise UnreadableError
    words = target.label.lower().split()
    if words and not target.quoted:
        # These are not the names of things, so the sentence was cut in the wrong place.
        tables = lexicon().meanings
        stray = any(target.label.lower() in tables[name] for name in ("status", "ordinal", "unit"))
        stray = stray or is_among(target.label, "abstractions") or words[-1] == "state"
        stray = stray or target.label.rpartition(" ")[2] in tables["status"]
        cut = {"the", "a", "an"} & {*words} and target.kind not in ("button", "link", "checkbox")
        tails = (*lexicon().words["gone"], "open", "again")
        stray = stray or (len(words) > 1 and (words[-1] in tails or words[0] == "gone"))
        stray = stray or (target.label.islower() and " to " in target.label)
        if not target.kind and (stray or cut or words[0] == "i"):
            raise MisfitError
        if target.kind == "page" and any(is_among(word, "of_the_browser") for word in words):
            raise UnreadableError
        if target.kind in ("page", "") and all(is_among(word, "unfixed") for word in words):
            raise UnreadableError
    if target.label.lower() in ("new", "more") and target.phrase.endswith("s"):
        raise UnreadableError
    if target.phrase.lower() == "next page":
        return Shown(Target("next page", "next", noun="page"), "enabled")
    if re.match(r"(?i)(ad|commercial) break", target.phrase):
        return Shown(PLAYER, "advertising")
    if target.phrase.lower() in ("feed", "timeline", "suggestions"):
        # Not any list is the feed.
        target = replace(target, label=target.phrase, kind="")
    if target.nth == 0:
        target = replace(target, nth=None)
    if is_among(target.phrase.rpartition(" ")[2], "also_places") and not target.quoted:
        what = target.phrase.rpartition(" ")[2]
        others = tuple(f"{other} {what}" for other in target.others)
        target = replace(target, kind="", label=next(iter(others), target.phrase), others=others)
    last = target.phrase.rpartition(" ")[2].lower() if not target.scope else ""
    if last == "window" and target.kind == "page":
        return Either((Shown(replace(target, kind="dialog")), Shown(target)))
    if last == "timeline" and target.kind:
        target = replace(target, kind="", label=target.phrase)
    # A box or bar may be any part of a page.
    if (
        last in ("box", "bar")
        and target.kind == "field"
        and words
        and not _is_typed_into(target.label)
    ):
        target = replace(target, kind="")
    if target.kind in ("page", "tab") and target.nth is not None and not target.label:
        raise UnreadableError
    asks = target.kind == "field" and (target.label.endswith("?") or " box" in target.phrase)
    if (
        target.quoted
        and (target.kind in ("", "text", "message") or asks or " column" in target.phrase)
        and not target.scope
    ):
        texts = tuple(Says(text) for text in dict.fromkeys((target.label, *target.others)))
        return Either(texts) if texts[1:] else texts[0]
    if not (target.kind or target.scope) and (
        said := re.fullmatch(r"(?:text|words?) (.+)", target.label)
    ):
        return Says(said[1])
    if target.kind == "page" and target.scope:
        if not (target.label or target.scope.quoted):
            raise UnreadableError
        # Nothing holds a page, so this says what it is about.
        given = target.scope.quoted or "{{" in target.scope.label
        about = [Says(target.scope.label)] if given else []
        return all_of([Shown(replace(target, scope=None, phrase=f"{target.label} page")), *about])
    medium = target.noun in ("video", "stream") and target.label.lower() in ("", "live")
    if target.kind == "item" and medium and target.nth is None and not target.every:
        return Shown(target if target.phrase[-1] == "s" else PLAYER)
    return Shown(target)


def _is_place(target: Target) -> bool:
    named = (target.label or target.phrase).split(" ")[-1]
    return target.kind in ("page", "form", "player", "list") or is_among(named, "places")


class Sights(Sayings):
    def things(self, parts: list[Part]) -> Part:
        if parts[0].role == "things":
            return parts[0]
        last = parts[0].value[-1]
        if parts[0].value[1:] and self.written.endswith(f", {last.phrase}") and not last.kind:
            raise MisfitError
        # Which is "my comment", or "the one", no page says.
        own = re.match(r"(?i)(my|our) ", self.written) and parts[0].value[0].kind == "item"
        if own or any(target.phrase == "one" for target in parts[0].value):
            raise UnreadableError
        return Part("things", (parts[0].value, [_shown(target) for target in parts[0].value]))

    def including(self, parts: list[Any]) -> Part:
        if parts[0].phrase == "one":
            raise UnreadableError
        inner = things[1] if (things := role("things", parts)) else [_shown(parts[-1])]
        if any(isinstance(c, Shown) and c.target.phrase.lower() == "page" for c in inner):
            raise MisfitError
        return Part("things", ((parts[0],), [_shown(parts[0]), signed(all_of(inner), parts)]))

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
        if re.search(r"(?i) (says|reads) (no )?\w", self.written):
            raise MisfitError
        named = all(t.kind or t.quoted or _is_place(t) or self.is_name(t.label) for t in targets)
        if re.match(r"(?i)(at|on|in) (?!the |an? |least )", self.written) and not named:
            raise MisfitError
        # That one is there does not tell that all are.
        if role("place", parts) == "end" or re.match(r"(?i)(all|both) (?!.* and )", self.written):
            raise UnreadableError
        # To be on a tab is more than to see it.
        if [t.kind for t in targets] == ["tab"] and re.search(
            rf"(?i)\bon (the )?['\"]?{re.escape(targets[0].phrase)}", self.written
        ):
            cues = [Shown(replace(targets[0], kind="page"))]
        # That a camera is not found is something that the page says, and no missing thing.
        lacking = re.search(r"(?i)\b(no|not)\b.*\b(found|detected|available)\b", self.written)
        if lacking and not all(target.kind or target.quoted for target in targets):
            raise UnreadableError
        if scope and is_among(scope.phrase, "abstractions"):
            raise MisfitError
        if scope and (
            scope.phrase.lower().endswith((" view", "full screen")) or not _is_definite(scope)
        ):
            raise UnreadableError
        if scope and is_among(scope.phrase, "collections") and scope.kind != "list":
            scope = None
        if scope and scope.kind != "page":
            cues = [Shown(replace(t, scope=scope)) for t in targets if not t.scope]
            if len(cues) != len(role("things", parts)[1]):
                raise UnreadableError
        return signed(all_of(cues), parts)

    def page_at(self, parts: list[Any]) -> Cue:
        return all_of([self.shown(parts), self.address_is(parts)])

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
        return signed(all_of(cues), parts)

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
            return signed(Shown(Target(f"{chosen} page", chosen, "page")), parts)
        if either := role("label", parts):
            names = tuple(either.split(" or "))
            return signed(Shown(Target(either, either, others=names), "asked"), parts)
        if any(" to " in t.phrase and not t.quoted for t in role("targets", parts)):
            raise MisfitError
        fields: list[Cue] = [
            Says(t.label) if t.quoted and t.label.endswith("?") else Shown(t, "asked")
            for t in role("targets", parts)
        ]
        return signed(all_of(fields), parts)

    def proposes(self, parts: list[Part]) -> Cue:
        matter = role("literal", parts)
        if re.search(r"(?i)browser|chrome", self.written) or re.search(
            r"[{]| to | for |^know ", matter
        ):
            raise UnreadableError
        if re.search(rf"{re.escape(self.written)} (and|or) ", self.sentence.text):
            raise UnreadableError
        return signed(Shown(Target(matter, matter), "asked"), parts)

    def asks_who(self, _: list[Any]) -> Cue:
        return Shown(Target("profile page", "profile", "page"))

    def choosing(self, parts: list[Target]) -> Part:
        return Part("choosing", parts[0].phrase)

    def offers(self, parts: list[Any]) -> Cue:
        holder, matter = parts[0], role("literal", parts).removeprefix("to ")
        if matter.lower().endswith((" shows up", " pops up", " appears", " is shown", " comes up")):
            raise UnreadableError if f" to {matter}" in self.written else MisfitError
        if holder.kind != "dialog" or holder.label or holder.scope:
            raise MisfitError
        if re.search(rf"{re.escape(self.written)} (and|or) ", self.sentence.text):
            raise UnreadableError
        return signed(Shown(replace(holder, label=matter, phrase=self.written)), parts)

    def gone(self, parts: list[Target]) -> Cue:
        return absent(_shown(parts[0]))

    def refused(self, _: list[Any]) -> Cue:
        return Shown(Target("error", kind="message", noun="error"))
