"""Turns what a sentence gives to type or to go to into text."""

import re
from typing import Any

from netgent.workflow.meanings.building import Part, is_among
from netgent.workflow.meanings.targets import Targets
from netgent.workflow.parser import MisfitError
from netgent.workflow.tokens import Token
from netgent.workflow.values import PLACEHOLDER


class Texts(Targets):
    def value(self, parts: list[Part]) -> Part:
        return Part("value", parts[0].value)

    given = value

    def bare_text(self, _: list[Any]) -> Part:
        # After a parameter, more words are rather about how to type it.
        if re.match(r"\{\{\S+ [^{]", self.written):
            raise MisfitError
        return Part("value" if PLACEHOLDER.search(self.written) else "bare", self.written)

    def bare_value(self, _: list[Any]) -> Part:
        return Part("bare", self.written)

    def unquoted(self, parts: list[Token]) -> Part:
        if any(is_among(word, "joints") for word in parts):
            raise MisfitError
        return Part("literal", self.written)

    def named_value(self, parts: list[Part]) -> Part:
        if not (param := self.param_named(parts[0].value)):
            raise MisfitError
        return Part("value", param)

    def address(self, parts: list[Token]) -> Part:
        url = parts[0][1:-1] if parts[0].type == "QUOTED_URL" else str(parts[0])
        if not re.match(r"(?i)https?://|/|\{\{", url):
            url = ("http://" if re.match(r"localhost|\d+\.\d", url) else "https://") + url
        return Part("url", url)

    def address_param(self, parts: list[Token]) -> Part:
        name = parts[0].strip("{}")
        said = re.findall(
            r"(?i)(url|(?<=this )address)(?::| given in| stored in)? \{\{", self.sentence.text
        )
        words = re.split(r"[_\d-]", name)
        named_so = bool(said) or any(is_among(word, "addresses") for word in words)
        if not (named_so or self.params.get(name, "").startswith(("http://", "https://", "/"))):
            raise MisfitError
        return Part("url", str(parts[0]))
