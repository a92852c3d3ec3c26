"""How well an element's name fits the words of a sentence."""

import re
from enum import IntEnum

from msgspec.structs import replace

from netgent.states.page import Element, Page
from netgent.workflow.cues import Target
from netgent.workflow.words import canonical, contains, plain, stand_ins, word_set


class Fit(IntEnum):
    NONE = 0
    STAND_IN = 40
    """A name that often does the same job: "Continue" for "Sign in"."""
    MARKUP = 50
    PART = 60
    """The name has the label's words and others."""
    ROUGHLY = 66
    """It does the same, but a control with the label's own words comes first."""
    NEARLY = 72
    """The words that differ change nothing."""
    SYNONYM = 80
    SAME = 88
    LETTER_FOR_LETTER = 94
    WHOLE = 100
    """The name is all that the sentence said: "Add child page" as against "Add"."""


def name_fit(target: Target, element: Element) -> int:
    if target.others:
        labels = (target.label, *target.others)
        return max(name_fit(replace(target, label=each, others=()), element) for each in labels)
    fits = [_fit(target, name) for name in element.names]
    if is_captioned(target, element):
        fits.append(_fit(target, element.caption))
    if element.role == "field":
        if _sets_a_secret(target, element):
            return Fit.NONE
        # "Username or email" has two names.
        fits += [_fit(target, part) - 2 for part in re.split(r" or |/|, ", element.name)]
    if _keeps_only_needed_cookies(target, element):
        return Fit.ROUGHLY
    best = max([*fits[:1], *(fit - 2 for fit in fits[1:])], default=0)
    if best > Fit.MARKUP:
        return best
    return Fit.MARKUP if _markup_fits(target, element) else max(best, 0)


def is_captioned(target: Target, element: Element) -> bool:
    """The bin beside "Report.pdf" is not Report.pdf, so a caption names only what holds a value."""
    holds_value = element.checked is not None or bool(element.name and target.kind == "dropdown")
    return holds_value and bool(element.caption) and not is_opposed(target, element.name)


def is_opposed(target: Target, name: str) -> bool:
    """Whether a name adds a word that turns it against the label: "Do not accept"."""
    extra = set(canonical(name)) - set(canonical(f"{target.label} {target.noun}"))
    return not extra.isdisjoint(word_set("opposed") | word_set("costly"))


def _keeps_only_needed_cookies(target: Target, element: Element) -> bool:
    if target.quoted or element.role not in ("button", "control", "link"):
        return False
    name = set(canonical(element.name))
    if "only" not in name or not name <= word_set("bare_consent"):
        return False
    wanted = set(canonical(f"{target.label} {target.noun}")) - {"all"}
    return wanted == set(canonical("reject cookies"))


def group_fit(target: Target, choice: Element, page: Page) -> int:
    """ "The Pro plan" is the choice Pro in the group called Plan."""
    wanted, own = set(canonical(f"{target.label} {target.noun}")), set(canonical(choice.name))
    if target.quoted or not own or not own < wanted:
        return Fit.NONE
    groups = (group for group in page.with_role("section", "dropdown") if group.holds(choice))
    return Fit.NEARLY * any(wanted - own <= set(canonical(group.name)) for group in groups)


def _sets_a_secret(target: Target, field: Element) -> bool:
    """ "New password" and "Confirm password" are not "the password"."""
    extra = set(canonical(field.name)) - set(canonical(target.phrase))
    return field.tag == "password" and not target.every and bool(extra & {"create", "confirm"})


def _fit(target: Target, name: str) -> int:
    label, said = target.label, plain(name)
    longer = (plain(target.phrase), plain(f"{label} {target.noun}"))
    if said != plain(label) and said in longer:
        return Fit.WHOLE
    if said == plain(label):
        return Fit.LETTER_FOR_LETTER if name == label else Fit.SAME
    wanted, found = set(canonical(label)), set(canonical(name))
    about = set(canonical(target.noun))
    if found == set(canonical(target.phrase)) or found == wanted | about:
        return Fit.SYNONYM + 6 * (found != wanted)
    if found == wanted:
        return Fit.SYNONYM
    if is_opposed(target, name) or not (wanted and found):
        return _stand_in_fit(target, found)
    if not target.quoted and wanted - word_set("looks"):
        wanted -= word_set("looks") - found
    extra = found - wanted - about - word_set("harmless")
    extra -= set(canonical(target.scope.phrase if target.scope else ""))
    if wanted <= found:
        if not any(word.isalpha() for word in extra) and not any(map(str.isdecimal, wanted)):
            return Fit.NEARLY + 5 * bool(about & found)
        # "Delete" must not reach "Delete account".
        # Nor "Add a page" reach "Add to favourites".
        same_object = not about or bool(about & found) or target.kind == "item"
        if (
            same_object
            and wanted.isdisjoint(word_set("costly"))
            and (not target.quoted or contains(name, label))
        ):
            return Fit.PART + 5 * bool(about & found) - min(len(extra), 4)
    if not target.quoted and found <= wanted and wanted - found <= word_set("harmless"):
        return Fit.ROUGHLY
    if not label.isascii() and contains(name, label):
        return Fit.PART
    return _stand_in_fit(target, found)


def _stand_in_fit(target: Target, found: set[str]) -> int:
    meant = found - word_set("harmless") - set(canonical(target.noun)) or found
    for rank, other in enumerate(stand_ins(target.label)):
        if set(canonical(other)) in (meant, found):
            return Fit.STAND_IN + max(0, 6 - 6 * rank)
    return Fit.NONE


def _markup_fits(target: Target, element: Element) -> bool:
    """A class or id speaks only for a field, or where no visible name says otherwise."""
    worded = sum(letter.isalpha() for letter in element.name) > 1
    pressed = element.role in ("button", "link", "tab", "option", "control", "text", "heading")
    if (worded and pressed) or is_opposed(target, element.name):
        return False
    wanted = set(canonical(target.label))
    wanted = wanted - word_set("looks") or wanted
    return bool(wanted) and wanted <= set(canonical(element.hints))
