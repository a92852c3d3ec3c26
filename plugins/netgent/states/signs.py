"""What a page says of its own state, unasked: that it is loading, or that it refuses."""

from netgent.states.page import Element, Page, memo
from netgent.workflow.lexicon import lexicon
from netgent.workflow.words import mentions, plain

_LONGEST_PLACEHOLDER, _LONGEST_NOTICE, _LONGEST_FAREWELL = 30, 160, 600
_MOST_NEW_TEXTS = 3


def _wording(element: Element) -> str:
    return element.text or element.name


def placeholders_shown(page: Page) -> list[Element]:
    """Each "Loading…" that is in view."""

    def in_view() -> list[Element]:
        openings = tuple(f"{phrase} " for phrase in lexicon().sets["loading"])
        return [
            e
            for e in page.with_role("text", "heading", "message")
            if 0 <= e.box[1] < page.viewport[1]
            and len(_wording(e)) <= _LONGEST_PLACEHOLDER
            and f"{plain(_wording(e))} ".startswith(openings)
        ]

    return memo(page, "placeholders", in_view)


def new_refusal(before: Page, page: Page) -> str | None:
    """A short notice against what was just done. New content may have such words too."""
    earlier = before.with_role("text", "heading", "message", "section")
    words, keys = {_wording(e) for e in earlier}, {e.key for e in earlier}
    # A toast floats over the page, which makes it a section.
    toasts = (e for e in page.with_role("section") if e.key not in keys)
    # Only over a form that was sent back is a heading a verdict.
    headings = page.with_role("heading") if page.document != before.document else []
    worded = (*page.with_role("text", "message"), *headings, *toasts)
    new = [e for e in worded if _wording(e) not in words]
    if len(new) > _MOST_NEW_TEXTS:
        return None
    for notice in new:
        said = _wording(notice)
        # A search that could not find anything was carried out all the same.
        if len(said) <= _LONGEST_NOTICE and mentions(said, "refusals") and " find " not in said:
            listed = any(item.holds(notice) for item in page.with_role("item"))
            # One more line of a chat is no notice, though one more paragraph of the body may be.
            alike = notice.role == "text" and notice.shape.count(">") > 1
            alike = alike and any(e.shape == notice.shape for e in earlier)
            if not (listed or alike):
                return said
    return None


def dismissal(page: Page, phrases: str = "turned_away") -> str | None:
    """The words with which a page that has little else turns the user away."""
    short = len(page.text) <= _LONGEST_FAREWELL
    worded = page.with_role("heading", "text", "message")
    texts = (_wording(e) for e in worded if short or e.region == "dialog")
    return next((text for text in texts if mentions(text, phrases)), None)
