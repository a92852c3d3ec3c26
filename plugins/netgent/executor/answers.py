"""What a page has done since a gesture."""

from msgspec import Struct

from netgent.browser.tab import Sight
from netgent.browser.traffic import Exchange
from netgent.executor.run import Run
from netgent.states.evidence import complaints
from netgent.states.page import Element, Page
from netgent.states.signs import new_refusal
from netgent.workflow.words import contains, mentions


class Before(Struct, frozen=True):
    """How things stood just before a gesture."""

    page: Page
    first_request: int
    prompts: int
    downloads: int
    field: Element | None


def like_field(page: Page, field: Element) -> Element | None:
    alike = (e for e in page.with_role("field") if (e.name, e.tag) == (field.name, field.tag))
    return next(alike, None)


class Answers:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._texts: set[str] = set()
        """What was typed that a page may show again, and that would then read as a refusal."""

    def may_echo(self, text: str) -> None:
        if mentions(text, "refusals"):
            self._texts.add(text)

    def before(self) -> Before:
        run, tab = self._run, self._run.tab
        counts = (tab.prompt_now(), len(tab.prompts), len(tab.downloads))
        return Before(run.sight.page, *counts, run.focus.field)

    def caused(self, before: Before) -> list[Exchange]:
        kinds = ("document", "xhr", "fetch")
        log = self._run.tab.traffic.log[before.first_request :]
        return [e for e in log if not e.background and e.resource_type in kinds]

    def moved_on(self, before: Before, sight: Sight) -> bool:
        return (sight.page.document, sight.page.url) != (before.page.document, before.page.url)

    def happened(self, before: Before, sight: Sight) -> bool:
        tab = self._run.tab
        opened = len(tab.prompts) > before.prompts or len(tab.downloads) > before.downloads
        return sight.reacted or opened or self.moved_on(before, sight) or bool(self.caused(before))

    def objection(self, before: Before) -> str | None:
        """What the page that still has the form now says against it."""
        run, page = self._run, self._run.sight.page
        alerts = [prompt.message for prompt in run.tab.prompts[before.prompts :]]
        said = [message for message in alerts if mentions(message, "complaints")]
        if run.sight.rejected and not self.caused(before):
            said.append(run.sight.rejected)
        if page.path == before.page.path or (before.field and like_field(page, before.field)):
            said += sorted(complaints(page) - complaints(before.page), key=len, reverse=True)
        return said[0] if said else self.refusal_shown(before)

    def refusal_shown(self, before: Before) -> str | None:
        page = self._run.sight.page
        stayed = (page.document, page.path) == (before.page.document, before.page.path)
        field = before.field and like_field(page, before.field)
        sent_back = field and any(e.writes for e in self.caused(before))
        said = new_refusal(before.page, page) if stayed or sent_back else None
        echoed = said and any(contains(said, text) for text in self._texts)
        return None if echoed else said
