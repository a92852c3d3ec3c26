"""Turns sentences about addresses, history and tabs into steps."""

import re
from typing import Any

from netgent.workflow import steps as s
from netgent.workflow.lexicon import lexicon
from netgent.workflow.meanings.building import Part, Steps, is_among, role, roles
from netgent.workflow.meanings.extracts import Extracts
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.tokens import Token


class Travels(Extracts):
    def navigate(self, parts: list[Any]) -> Steps:
        site, text = roles("word", parts), self.written.lower()
        # "Go to Sports on example.org" is two things; "the Sports page at example.org/s" is one.
        hosted = re.search(r" (server|instance|site|app|player|demo) on ", text)
        if site and re.search(r" (on|in|to|up) \S+$", text) and not hosted:
            raise MisfitError
        in_bar = any(phrase in text for phrase in lexicon().words["address_bar"])
        # A page may have a "URL field" of its own, with a button.
        if re.search(r"(url|address) (field|box).*\bclick ", self.sentence.text.lower()):
            raise MisfitError
        into_a_form = (
            self.begins_with("type") and re.search(r" (\{\{[\w-]+\}\}|/\S*)$", text) and not in_bar
        )
        if into_a_form or any(is_among(word, "verbs") for word in site):
            raise MisfitError
        return [s.Navigate(role("url", parts))]

    def bare_address(self, parts: list[Part]) -> Steps:
        # In "Open the admin, example.org/admin", it says where the admin is.
        if re.search(rf"\w(,| ->| →) {re.escape(self.written)}", self.sentence.text):
            raise MisfitError
        return [s.Navigate(parts[0].value)]

    def reloading(self, parts: list[Any]) -> Steps:
        if parts[0].meaning != "reload":
            raise MisfitError
        return [s.Travel("reload")]

    def leave_site(self, _: list[Any]) -> Steps:
        return [s.Navigate(s.BLANK_PAGE)]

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
