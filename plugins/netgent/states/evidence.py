"""Whether a page bears out a cue, by its words and markup alone."""

from urllib.parse import unquote

from msgspec.structs import replace

from netgent.states.finding import find, members
from netgent.states.index import index_of
from netgent.states.matching import NO_FOCUS, rank
from netgent.states.naming import Fit
from netgent.states.page import CHROME, INERT, Page
from netgent.workflow import cues as c
from netgent.workflow.extensions import detects
from netgent.workflow.lexicon import lexicon
from netgent.workflow.values import find_all
from netgent.workflow.words import affirms, canonical, contains, mentions, stand_ins, word_set

_DESCRIBED = ("", "page", "form", "section", "list", "item")
_SIGN_IN = canonical("sign in")


def holds(cue: c.Cue, page: Page) -> bool:
    match cue:
        case c.Says(text, "page"):
            return affirms(page.text, text) or affirms(index_of(page).captions, text)
        case c.Says(text, "title"):
            return contains(page.title, text)
        case c.Says(text, "title_start"):
            return page.title.casefold().startswith(text.casefold())
        case c.Says(text, "path_start"):
            return unquote(page.path).casefold().startswith(unquote(text).casefold())
        case c.Says(text, where):
            url = unquote(page.url).casefold()
            if where == "url":
                return unquote(text).casefold() in url
            if where == "url_start":
                return url.startswith(unquote(text).casefold())
            endings = (url, url.partition("?")[0].partition("#")[0])
            return any(u.rstrip("/").endswith(text.casefold().rstrip("/")) for u in endings)
        case c.Shown(target, status):
            return _has_status(target, status, page) if status else _is_shown(target, page)
        case c.Reported(deed):
            reports = [text for text in notices(page) if not mentions(text, "complaints")]
            return any(contains(text, deed) or mentions(text, "successes") for text in reports)
        case c.Moment("signed_in"):
            return _is_signed_in(page)
        case c.Moment("in_call"):
            return _is_in_call(page)
        case c.Moment(moment):
            return page.at_start if moment == "start" else page.loaded
        case c.Selected(selector):
            return selector in page.selected
        case c.Detected():
            return detects(cue, page)
        case c.Not(inner):
            return not holds(inner, page)
        case c.All(cues):
            return all(holds(part, page) for part in cues)
        case c.Either(cues):
            return any(holds(part, page) for part in cues)
    return False


def is_literal(cue: c.Cue | None) -> bool:
    """Whether the cue quotes the page, so that there is nothing to interpret."""
    if isinstance(cue, c.All | c.Either):
        return (any if isinstance(cue, c.All) else all)(map(is_literal, cue.cues))
    return isinstance(cue, c.Says | c.Selected | c.Detected) or (
        isinstance(cue, c.Shown) and cue.target.quoted
    )


def is_only_described(cue: c.Cue) -> bool:
    """Whether the cue may hold on a page that has none of its words."""
    if isinstance(cue, c.All | c.Either):
        return all(map(is_only_described, cue.cues))
    if isinstance(cue, c.Shown):
        loose = cue.target.kind in (*_DESCRIBED, "dialog", "field", "menu")
        return loose and not cue.target.quoted and cue.status in ("", "asked")
    return isinstance(cue, c.Question) or cue in (c.Moment("signed_in"), c.Moment("in_call"))


def tells_of_trouble(cue: c.Cue) -> bool:
    """Whether the cue describes an error, so that meeting one is what the workflow expects."""
    said = " ".join(find_all(str, cue))
    sets = ("complaints", "mishaps", "refusals", "turned_away")
    return not isinstance(cue, c.Not) and any(mentions(said, name) for name in sets)


def is_readable(cue: object) -> bool:
    return next(find_all(c.Question, cue), None) is None


def notices(page: Page) -> list[str]:
    return [element.text for element in page.with_role("message") if element.text]


def complaints(page: Page) -> set[str]:
    """What the page says is wrong."""
    found = {
        # A badge may only count the errors.
        notice.text if any(map(str.isalpha, notice.text)) else f"errors: {notice.text}"
        for notice in page.with_role("message")
        if notice.text
        and not contains(notice.hints, "success")
        and (
            mentions(notice.text, "complaints")
            or not word_set("alarming").isdisjoint(canonical(notice.hints))
        )
    }
    invalid = (e for e in page.with_role("field", "dropdown", "checkbox") if e.invalid)
    return found | {f"{field} is marked as invalid" for field in invalid}


def is_challenge(page: Page) -> bool:
    frames = " ".join(f"{e.name} {e.hints}" for e in page.with_role("frame") if e.box[3] > 65)
    short = page.text if len(page.text) < 1500 else ""
    return mentions(f"{page.title} {short} {frames}", "challenges")


def _is_signed_in(page: Page) -> bool:
    names = {canonical(e.name) for e in page.with_role("link", "button", "option")}
    asked = any(field.tag == "password" for field in page.with_role("field"))
    return canonical("sign out") in names or bool(names and not asked and _SIGN_IN not in names)


def _is_in_call(page: Page) -> bool:
    """A waiting room can be left too, so it must not say that it is one."""
    exits = {canonical(name) for name in lexicon().sets["hanging_up"]}
    controls = page.with_role("button", "control", "link")
    leavable = any(
        canonical(name.partition(" (")[0]) in exits for e in controls for name in e.names
    )
    return leavable and not mentions(page.text, "waiting_to_join")


def _has_status(target: c.Target, status: str, page: Page) -> bool:
    if status == "asked":
        return find(replace(target, kind="field"), "type", page) is not None or (
            target.kind != "field" and _asks_for_more_than_text(target, page)
        )
    if target.kind == "player":
        player = page.player[0] if page.player else None
        return player is not None and {
            "playing": player.advancing,
            "paused": player.paused,
            "ended": player.ended,
            "muted": player.muted,
            "unmuted": not player.muted,
            "fullscreen": player.fullscreen,
            "buffering": not (player.paused or player.ended or player.advancing),
            "advertising": status == "advertising" and shows_advert(page),
        }.get(status, False)
    purpose = "type" if status == "empty" else "choose" if "checked" in status else "click"
    if not (found := find(target, purpose, page)):  # type: ignore[arg-type]
        return False
    element = found.element
    return {
        "checked": bool(element.checked or element.current),
        "unchecked": element.checked is False,
        "enabled": not element.disabled and element.role not in INERT,
        "disabled": element.disabled,
        "empty": not element.filled,
    }.get(status, False)


def _asks_for_more_than_text(target: c.Target, page: Page) -> bool:
    """ "Asks to sign in" or "asks for consent": a form or dialog about that is up."""
    if not word_set("secret").isdisjoint(canonical(target.label)):
        return False
    return any(_is_shown(replace(target, kind=kind), page) for kind in ("form", "dialog"))


def _is_shown(target: c.Target, page: Page) -> bool:
    if target.kind == "player":
        return page.player is not None
    if target.kind == "message" and not target.quoted:
        return _has_message(target, page)
    if target.kind in ("page", "form"):
        return _is_about(target, page)
    if target.nth is not None or target.every or (target.kind == "item" and not target.quoted):
        listed = members(target, "see", page, NO_FOCUS)
        return len(listed) >= abs(target.nth or 1) or (
            target.nth is None and _is_about(target, page)
        )
    least = Fit.NEARLY if target.quoted and target.kind != "heading" else Fit.MARKUP
    found = [each for each in rank(target, "see", page) if each.fit >= least]
    if target.kind == "dialog":
        buttons = page.with_role("button", "link", "control", "field")
        return any(e.element.role == "dialog" or any(map(e.element.holds, buttons)) for e in found)
    if target.kind in _DESCRIBED and not target.quoted:
        # A link to the dashboard is not the dashboard.
        things = [e for e in found if e.element.role not in ("link", "menu", "list", "item")]
        things = [e for e in things if e.element.region not in CHROME and e.fit >= Fit.ROUGHLY]
        return bool(things) or _is_about(target, page) or _is_marked(target, page)
    return bool(found) or (target.kind == "field" and _is_about(target, page))


def _is_marked(target: c.Target, page: Page) -> bool:
    wanted = set(canonical(target.label))
    return bool(wanted) and any(wanted <= set(canonical(e.hints)) for e in page.elements)


def _has_message(target: c.Target, page: Page) -> bool:
    wanted = set(canonical(f"{target.label} {target.noun}")) - {"message", "notification", "toast"}
    if wanted & word_set("alarming"):
        return bool(complaints(page))
    good = sorted(set(notices(page)) - complaints(page))
    if wanted <= {"success", "confirmation"}:
        marked = [e for e in page.with_role("message") if contains(e.hints, "success")]
        headings = [e.name for e in page.with_role("heading")]
        said = any(mentions(text, "successes") for text in good + headings)
        return bool(marked) or said or (not wanted and bool(notices(page)))
    texts = notices(page) + [e.name for e in page.with_role("text", "heading")]
    return any(wanted <= set(canonical(text)) for text in texts)


def _is_about(target: c.Target, page: Page) -> bool:
    """Whether the page, or a form on it, presents itself as the thing named."""
    label = target.label if target.kind in ("page", "form") else target.phrase
    wanted = set(canonical(label)) - {"page", "list"}
    wanted = wanted - (word_set("looks") - {"create"}) or wanted
    fields = [e for e in page.with_role("field", "dropdown") if e.region not in CHROME]
    asks_password = any(field.tag == "password" for field in fields)
    if target.kind == "form" and not (fields or page.with_role("form")):
        return False
    if not wanted:
        return page.loaded and (target.kind != "form" or bool(fields))
    if wanted == set(_SIGN_IN) and asks_password:
        return sum(field.tag == "password" for field in fields) == 1
    if wanted == set(_SIGN_IN) and not fields:
        return False
    dialogs = [e for e in page.with_role("heading") if e.region == "dialog"]
    headings = [e for e in page.with_role("heading") if e.region not in ("nav", "footer", "aside")]
    top = min((e.tag for e in headings), default="")
    said = [page.title, *(e.name for e in headings if e.tag == top), *(e.name for e in dialogs)]
    said += [e.name for e in page.with_role("link", "tab") if e.current or e.checked]
    said += [e.name for e in page.with_role("section") if e.region == "main" and e.tag == "main"]
    if target.quoted:
        return any(contains(text, target.label) for text in said)
    said += [page.path, page.hints]
    if target.kind == "form":
        said += [e.name for e in headings] + [f"{e.name} {e.hints}" for e in page.with_role("form")]
        said += [e.name for e in page.with_role("button") if e.submits]
        said += [f"{e.name} {e.hints}" for e in fields]
    if wanted <= word_set("home_paths"):
        last = canonical(page.path.rstrip("/").rpartition("/")[2].partition(".")[0])
        if asks_password or (wanted == {"home"} and set(last) <= word_set("home_paths")):
            return not asks_password
    if wanted & {"video", "watch", "player"} and wanted <= {"video", "watch", "player", "stream"}:
        return page.player is not None
    found = {word for text in said for word in canonical(text)}

    def borne_out(word: str) -> bool:
        return word in found or any(set(canonical(kin)) <= found for kin in stand_ins(word))

    return all(map(borne_out, wanted))


def shows_advert(page: Page) -> bool:
    """A way to skip an advert, or a badge that says it is one, lies over the player."""
    if not page.player:
        return False
    left, top, width, height = page.player[1].box
    for element in page.with_role("button", "control", "text", "link"):
        x, y = element.box[:2]
        if left <= x < left + width and top <= y < top + height:
            words = canonical(element.name)
            if 0 < len(words) < 8 and not word_set("adverts").isdisjoint(words):
                return True
    return False
