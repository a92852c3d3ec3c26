"""Turns sentences about reading from a page into steps."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.meanings.building import Part, Steps, is_among, role, roles
from netgent.workflow.meanings.choices import Choices
from netgent.workflow.meanings.targets import IT
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token
from netgent.workflow.words import canonical, word_set

_MOST_PAGES = s.Amount(1000)


def _is_plural(subject: Target) -> bool:
    return subject.every or (subject.phrase.endswith("s") and subject.kind != "table")


def _is_data(read: s.Extract) -> bool:
    subject = read.subject
    named = read.fields or (subject.label, subject.kind, subject.noun)
    words = {word for name in named for word in canonical(name)[-1:]}
    listed = subject.every and not read.fields and subject.kind in ("item", "link", "image")
    return listed or not words.isdisjoint(word_set("data"))


class Extracts(Choices):
    def pages(self, parts: list[s.Amount]) -> Part:
        return Part("pages", parts[0] if parts else _MOST_PAGES)

    def field(self, parts: list[Token]) -> str:
        if is_among(parts[-1], "collections") or parts[-1].lower() == "table":
            raise MisfitError
        # "The number of results" is no part of each result.
        if is_among(" ".join(parts), "tallies") or parts[-1].lower() in ("csv", "json", "excel"):
            raise UnreadableError
        return " ".join(parts)

    def fields(self, parts: list[str]) -> Part:
        return Part("fields", tuple(parts))

    def each_item(self, parts: list[Target]) -> Part:
        if not (parts[0].every or parts[0].phrase.endswith("s")):
            raise MisfitError
        return Part("counted", (replace(parts[0], every=True), None))

    def records(self, parts: list[Part]) -> s.Extract:
        (subject, most), fields = role("counted", parts), role("fields", parts)
        return s.Extract(subject, most=most, fields=fields)

    by_item = records

    def name(self, parts: list[Part]) -> Part:
        if any(is_among(part.value.rpartition(".")[2], "formats") for part in parts):
            raise UnreadableError
        return Part("name", " ".join(part.value for part in parts).strip("{}"))

    def extract(self, parts: list[Any]) -> Steps:
        reads = [part for part in parts if isinstance(part, s.Extract)]
        reads += [s.Extract(subject, most=most) for subject, most in roles("counted", parts)]
        reads += [
            s.Extract(replace(subject, every=_is_plural(subject)))
            for subject in role("targets", parts, ())
        ]
        name = role("name", parts, "")
        # "Save the title" reads it, and "Save the draft" does not.
        if role("weak", parts) and not all(map(_is_data, reads)):
            raise MisfitError
        if any(is_among(read.subject.phrase.split()[-1], "files") for read in reads):
            raise UnreadableError
        if re.match(r"(?i)\w+ an? (?!list|table)", self.written):
            raise MisfitError
        # In "Click Share, then Copy link", it is a name.
        if role("weak", parts) and self.is_name(self.written) and len(self.written.split()) < 3:
            raise MisfitError
        if any(
            re.search(r"(?i)^(current |page )?url$|\burls$", read.subject.phrase) for read in reads
        ):
            raise UnreadableError
        if any(read.subject.scope == IT or "'s " in self.written for read in reads[1:]):
            raise UnreadableError
        # What is read cannot set a parameter.
        if (name and reads[1:]) or re.search(r"(?i)\b(in|into|as|to) \{\{\S+$", self.written):
            raise UnreadableError
        return [replace(read, pages=role("pages", parts), name=name) for read in reads]
