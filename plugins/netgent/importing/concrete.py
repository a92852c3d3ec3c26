"""Writes the original's concrete checks and actions as sentences."""

import re

from netgent.importing.credentials import credential_name
from netgent.importing.draft import Draft
from netgent.importing.formats import Call
from netgent.workflow.values import PLACEHOLDER

NEW_TAB = ("chrome://new-tab-page", "chrome://newtab", "about:blank", "data:,")
_FORMS = {
    "css selector": "css: {}",
    "css": "css: {}",
    "tag name": "css: {}",
    "xpath": "xpath: {}",
    "id": 'css: [id="{}"]',
    "name": 'css: [name="{}"]',
    "class name": 'css: [class~="{}"]',
    "link text": 'xpath: //a[normalize-space()="{}"]',
    "partial link text": 'xpath: //a[contains(., "{}")]',
}
_NAMING = ("aria-label", "placeholder", "title", "alt")
_MEASURING = "is a network measurement, not a browser's action. Run it as cross traffic."
_LEFT_OUT = {
    "terminate": "did nothing but end its state, and is left out.",
    "start_stats_logging": "is left out: every run logs its media's quality to qoe.jsonl.",
    "stop_stats_logging": "is left out: every run logs its media's quality to qoe.jsonl.",
    **dict.fromkeys(("iperf", "ping", "ndt"), _MEASURING),
}


def _attribute(selector: str, *names: str) -> str:
    """Of the last element that the selector names."""
    found = (re.findall(rf"""\[@?{name}[*^$~]?=(["'])(.+?)\1\]""", selector) for name in names)
    return next((matches[-1][1] for matches in found if matches), "")


def _target(call: Call, draft: Draft, kind: str = "") -> str | None:
    """With the name that its selector shows, which a repair goes by until synthesis has seen it."""
    selector, by = call.text("selector").strip(), call.text("by").lower().replace("_", " ")
    if not by and (prefixed := re.match(r"(css|xpath)=(.*)", selector)):
        by, selector = prefixed.groups()
    by = by or ("xpath" if selector.startswith(("/", "(/")) else "css")
    if not selector or by not in _FORMS:
        return None
    query = " ".join(_FORMS[by].format(selector).replace("`", "\\60 ").split())
    name = selector if "link text" in by else _attribute(selector, *_NAMING)
    name = name or (_attribute(query, "name") if kind else "")
    if not re.fullmatch(r'[^"`{\\]+', name):
        return f"the element `{query}`"
    return f'the "{name}" {kind} at `{query}`' if kind else f'"{name}" at `{query}`'


def url_of(call: Call) -> str | None:
    """Where the action goes, if it navigates or types an address."""
    text = call.text("url", "text").strip()
    if call.type in ("navigate", "go_to_url"):
        return text if re.match(r"\w+://|\{\{", text) else f"https://{text}"
    address = re.fullmatch(r"(https?://)?([\w-]+\.)+[a-z]{2,}([/?:]\S*)?|https?://\S+", text)
    return (text if "://" in text else f"https://{text}") if address else None


def check_sentence(call: Call, draft: Draft) -> str | None:
    match call.type.removeprefix("check_"):
        case "always_true":
            return None
        case "url" if call.text("url"):
            return f"the URL is {draft.quoted(call.text('url'), 'url')}"
        case "text":
            # The original cut long texts short, often in the middle of a word.
            text = re.sub(r"\S*\.\.\.$", "", call.text("text")) or call.text("text")
            if words := " ".join(re.sub(r'["`{}“”„«»]', " ", text).split()):
                return f'the page says "{words}"'
        case "element" if target := _target(call, draft):
            if call.params.get("check_visibility") is False:
                draft.note("its element must now be visible, not just present.")
            return f"{target} is shown"
    draft.note(f'the check "{call.type}" cannot be carried over, and is left out.')
    return None


def action_sentence(call: Call, draft: Draft, *, signs_in: bool) -> str | None:
    """None if nothing is left to do. What cannot be done fails the run, until it is rewritten."""
    if call.type in _LEFT_OUT:
        draft.note_once(f'The action "{call.type}" {_LEFT_OUT[call.type]}')
        return None
    if "x" in call.params and call.text("selector"):
        draft.note_once("Screen coordinates are dropped: nothing is ever clicked by position.")
    return _sentence(call, draft, signs_in) or cannot_do(call.type, draft)


def cannot_do(action: str, draft: Draft) -> str:
    name = " ".join(re.findall(r"\w+", action))
    draft.note(f'"{name}" has no selector or no equivalent. The run fails there: rewrite the step.')
    return f'Fail with "the original\'s {name} was not carried over"'


def _sentence(call: Call, draft: Draft, signs_in: bool) -> str | None:
    target = _target(call, draft)
    match call.type:
        case "navigate" | "go_to_url" if call.text("url"):
            tab = " in a new tab" * (call.text("new_tab").lower() == "true")
            return f"Open {_address(url_of(call) or '', draft)}{tab}"
        case "click" | "click_element" if target and call.text("percentage"):
            return _slide(target, call.text("percentage"))
        case "click" | "click_element" if target:
            return f"Click {target}"
        case "move" | "hover" if target:
            return f"Hover over {target}"
        case "scroll_to" if target:
            return f"Scroll to {target}"
        case "scroll" if pixels := re.fullmatch(
            r"(-?)(\d+)(\.\d*)?", call.text("pixels", "amount")
        ):
            if target:
                draft.note("it now scrolls the page, not the element that it named.")
            way = call.text("direction").lower() or ("up" if pixels[1] else "down")
            return f"Scroll {way} {pixels[2]} pixels"
        case "type" | "input_text" if field := _target(call, draft, "field"):
            return f"Type {_typed(call, draft, signs_in)} into {field}"
        case "press_key" | "send_keys" if keys := call.text("key", "keys"):
            named = re.sub(r"(?i)^(keys?\.)?(arrow_?)?", "", keys).replace("_", " ")
            return f'Press the "{named}" key' if "+" not in keys[:-1] else f'Press "{keys}"'
        case "wait" if call.text("seconds", "duration"):
            return f"Wait {call.text('seconds', 'duration')} seconds"
    return None


def _address(url: str, draft: Draft) -> str:
    """A URL that a sentence would cut short is kept whole in a parameter."""
    if re.search(r"""[\s"'`]""", url) and not PLACEHOLDER.search(url):
        return draft.param("url", url)
    return url if PLACEHOLDER.fullmatch(url) else f'"{url}"'


def _slide(target: str, written: str) -> str | None:
    if not re.fullmatch(r"\d*\.?\d+", written):
        return None
    share = float(written)
    return f"Move {target} to {share * 100 if share <= 1 else share:g}%"


def _typed(call: Call, draft: Draft, signs_in: bool) -> str:
    text, selector = call.text("text"), call.text("selector")
    label = _attribute(selector, "name", *_NAMING, "id") or selector.rpartition("#")[2]
    name = credential_name(selector, signs_in=signs_in)
    if PLACEHOLDER.search(text) or (text and not name):
        return draft.quoted(text, label)
    secret = draft.secret(name or label)
    was = "was not copied" if text else "was blank"
    draft.note(f'its text {was}, and is now the secret "{secret[2:-2]}".')
    return secret
