"""Turns claims about the words of a page, its title or its address into cues."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.cues import All, Cue, Either, Not, Reported, Says, Shown, Target
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, is_among, meant, role, roles
from netgent.workflow.meanings.texts import Texts
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token
from netgent.workflow.words import mentions


def all_of(cues: list[Cue]) -> Cue:
    return cues[0] if len(cues) == 1 else All(tuple(cues))


def signed(cue: Cue, parts: list[Any]) -> Cue:
    negations = len(roles("negation", parts) + roles("no", parts))
    if negations > 1 or (negations and isinstance(cue, All)):
        raise UnreadableError
    return absent(cue) if negations else cue


def absent(cue: Cue) -> Cue:
    """No page has "the deleted post" or "new items" so named, so their absence proves nothing."""
    words = cue.target.label.split() if isinstance(cue, Shown) and not cue.target.quoted else []
    if isinstance(cue, Shown) and cue.target.kind == "page" and not cue.target.label:
        raise UnreadableError
    if any(is_among(word, "vague") or re.fullmatch(r"[a-z]{3,}ed", word) for word in words):
        raise UnreadableError
    return Not(cue)


class Sayings(Texts):
    def says(self, parts: list[Any]) -> Cue:
        texts: list[Cue] = [Says(text) for text in roles("literal", parts)]
        either = bool(role("alternatively", parts))
        if either and role("also", parts):
            raise UnreadableError
        return signed(Either(tuple(texts)) if either else all_of(texts), parts)

    def says_unquoted(self, parts: list[Part]) -> Cue:
        if not parts[0].value[0].isupper():
            raise MisfitError
        return Says(parts[0].value)

    def has_unquoted(self, parts: list[Part]) -> Cue:
        kinds = lexicon().meanings["kind"]
        if not self.sentence.cased or any(word in kinds for word in parts[0].value.split()):
            raise MisfitError
        return self.says_unquoted(parts)

    def match(self, parts: list[Token]) -> Part:
        return Part("match", parts[0].meaning)

    def address_is(self, parts: list[Any]) -> Cue:
        how = role("match", parts, "url")
        urls = [str(part) for part in parts if isinstance(part, Token) and part.type == "URL"]
        text = next(iter(urls + roles("url", parts) + roles("literal", parts)), None)
        if text is None and how == "url_end" and "end" not in self.written.lower():
            raise MisfitError
        # "Dates" and "parameters" say what sort of thing it has.
        if text is None and re.fullmatch("[a-z]+s", role("bare", parts, "")):
            raise MisfitError
        text = text or role("bare", parts, "")
        if role("url", parts):
            # An address that was written without its scheme or "www" may have either.
            text = text if "://" in self.written else text.partition("://")[2] or text
        text = text.replace("...", "*")
        if not text.strip("*") or re.search(r"[\\^$<>]|something|xxx", text):
            raise UnreadableError
        if "*" in text.strip("*"):
            return signed(all_of([Says(each, "url") for each in text.split("*") if each]), parts)
        if text.endswith("*"):
            how = "url" if text.startswith(("*", "/")) else "url_start"
        if how == "url_start" and not re.match(r"https?://|\{\{", text):
            how = "path_start" if text.startswith("/") and "*" not in text else "url"
        return signed(Says(text.strip("*"), how), parts)

    def title_is(self, parts: list[Any]) -> Cue:
        if not (re.search("[\"'`}]", self.written) or parts[-1].value[0].isupper()):
            raise MisfitError
        starts = meant("match", parts) == "url_start"
        return signed(Says(parts[-1].value, "title_start" if starts else "title"), parts)

    def in_title(self, parts: list[Any]) -> Cue:
        return signed(Says(role("literal", parts), "title"), parts)

    def holds(self, parts: list[Any]) -> Cue:
        text, holder = role("literal", parts, role("figure", parts)), parts[0]
        if role("figure", parts) and holder.kind in ("page", "item", "list", "table"):
            raise MisfitError
        # With no article, it is the site's name.
        site = not (holder.kind or holder.quoted or re.match(r"(?i)(the|an?) ", self.written))
        site = site and bool(re.search(r"(?i) (says|shows|displays|reads|offers) ", self.written))
        if site or holder.kind in ("page", "message", "text"):
            return signed(Says(text), parts)
        if holder.kind == "link" and text.startswith(("/", "http")):
            return signed(Says(text, "url"), parts)
        if holder.kind in ("heading", "button", "link") and not holder.label:
            return signed(Shown(replace(holder, phrase=text, label=text, quoted=True)), parts)
        return signed(Shown(Target(text, text, "text", quoted=True, scope=holder)), parts)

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
        if of_media or mentions(self.written, "unreported"):
            raise MisfitError
        return Reported(parts[-1].lower())
