"""Says in one plain form how a sentence was read."""

import re

from msgspec.structs import replace

from netgent.workflow import cues as c
from netgent.workflow import steps as s

_CLICKS = {"double": "double-click", "right": "right-click", "new_tab": "open in a new tab"}
_SAYING = {"page": "page has", "title": "title has", "url": "url has"}
_SAYING |= {"url_start": "the URL starts with", "url_end": "the URL ends with"}
_SAYING |= {"title_start": "the title starts with", "path_start": "the path starts with"}
_MOMENTS = {
    "start": "the run starts",
    "loaded": "the page has loaded",
    "signed_in": "the user is signed in",
    "in_call": "the user is in a call",
}
_ORDINALS = {
    0: "a random",
    -1: "the last",
    -2: "the last but one",
    1: "the first",
    2: "the second",
    3: "the third",
}


def _place_in_list(nth: int | None) -> str:
    return "" if nth is None else _ORDINALS.get(nth, f"number {nth}")


def _kind_word(target: c.Target) -> str:
    if target.kind == "menu" and not (target.label or target.scope):
        return target.phrase.lower()
    return target.noun if target.kind in ("item", "message") else target.kind


def _any_of(names: tuple[str, ...]) -> str:
    return " or ".join(f'"{name}"' for name in names)


def _may_be_one_name(target: c.Target, *, pressed: bool) -> bool:
    """A control that has the whole phrase as its name wins, which is said where that is likely."""
    phrase, scope = target.phrase.removeprefix("the "), target.scope
    if target.quoted or target.every or phrase == target.label or re.search(r"(?i)\bthe ", phrase):
        return False
    if scope:
        plain = target.nth is scope.nth is None and not (target.noun or target.kind)
        return plain and not (scope.quoted or (scope.kind and scope.label))
    if target.kind or target.nth is not None:
        loose = target.kind in ("", "item", "list", "message", "page", "option") and " " in phrase
        counted = target.nth is not None and phrase.istitle()
        return (
            pressed
            and loose
            and (phrase[0].isupper() or target.label == "new" or phrase[-1] == "s")
            and not counted
        )
    return phrase.startswith(f"{target.label} ") and not target.noun


def describe_target(target: c.Target, *, pressed: bool = False) -> str:
    if target.selector:
        return (
            f"{describe_target(replace(target, selector='')) or 'element'} at `{target.selector}`"
        )
    if target.unlike:
        any_one = describe_target(replace(target, unlike=()), pressed=pressed)
        return f"{any_one} but not {_any_of(target.unlike)}"
    if _may_be_one_name(target, pressed=pressed):
        parted = describe_target(replace(target, phrase=target.label))
        return f'"{target.phrase.removeprefix("the ")}" (or else {parted})'
    words = [
        f"number {target.number}" if target.number else _place_in_list(target.nth),
        "every" * target.every,
        " or ".join(
            f'"{name}"'
            for name in (target.label, *target.others)[not target.quoted and bool(target.others) :]
            if name
        ),
        _kind_word(target),
        f"({target.noun})" if target.noun and target.kind not in ("item", "message") else "",
        f'starting "{target.starts}"' if target.starts else "",
        f'ending "{target.ends}"' if target.ends else "",
        f"of the first {target.among}" if target.among else "",
        f"at the {target.place}" if target.place else "",
        f"in {describe_target(target.scope)}" if target.scope else "",
    ]
    return " ".join(filter(None, words))


def describe_cue(cue: c.Cue) -> str:
    match cue:
        case c.Says(text, where):
            return f'{_SAYING[where]} "{text}"'
        case c.Shown(target, "") if target.every:
            return f"some {describe_target(replace(target, every=False))} are shown"
        case c.Shown(target, status):
            return f"{describe_target(target)} is {status or 'shown'}"
        case c.Selected(selector):
            return f"`{selector}` is shown"
        case c.Detected(name, arguments):
            return f"the detector {name}({', '.join(arguments)}) holds"
        case c.Reported(deed):
            return f'the page reports "{deed}"'
        case c.Moment(moment):
            return _MOMENTS[moment]
        case c.Not(inner):
            return f"not ({describe_cue(inner)})"
        case c.All(()):
            return "advice, which sets no condition"
        case c.All(cues):
            return " and ".join(
                f"({describe_cue(part)})" if isinstance(part, c.Either) else describe_cue(part)
                for part in cues
            )
        case c.Either(cues):
            return " or ".join(map(describe_cue, cues))
    return f"needs a model: {cue.text}"


def _amount(amount: s.Amount, unit: str) -> str:
    scale, unit = (100, "%") if unit == "fraction" else (1, f" {unit}" * (unit != "value"))
    value = amount.value * scale
    if amount.most:
        return f"a random {value:g} to {amount.most * scale:g}{unit}"
    if amount.times == "1":
        return f"{value:g}{unit}"
    return f"{amount.times}{unit}" if value == 1 else f"{amount.times} x {value:g}{unit}"


def describe_steps(steps: tuple[s.Step, ...]) -> str:
    return "; ".join(map(describe_step, steps)) or "nothing to do"


def describe_step(step: s.Step, *, brief: bool = False) -> str:
    found = s.target_of(step)
    pressed = isinstance(step, s.Click | s.Choose | s.Tick) and not brief
    target = describe_target(found, pressed=pressed) if found else ""
    match step:
        case s.Navigate(url):
            return f"go to {url}"
        case s.Travel(way) | s.Media(way):
            return way.replace("_", " ")
        case s.Click(_, how):
            return f"{_CLICKS.get(how, how)} {target}"
        case s.Type(text, _, True):
            return f'append "{text}" to {target}'.replace("\n", "\\n")
        case s.Type(text):
            return f'type "{text}" into {target}'
        case s.Press(keys):
            return f"press {keys}" + f" in {target}" * bool(target)
        case s.Choose():
            return f"choose {target}"
        case s.Tick(_, on):
            return f"{'tick' if on else 'untick'} {target}"
        case s.Upload(file):
            return f'upload "{file}" to {target}'
        case s.Scroll() if step.target:
            return f"scroll to {target}"
        case s.Scroll(direction, amount, unit):
            whither = "to" if unit == "fraction" else direction
            extent = "until no more loads" if unit == "endless" else _amount(amount, unit)
            return f"scroll {whither} {extent}" + f" within {target}" * bool(target)
        case s.Slide(_, amount, unit, relative, from_end):
            where = _amount(amount, unit) + " before the end" * from_end
            return f"slide {target} {'by' if relative else 'to'} {where}"
        case s.Watch(seconds):
            return f"watch {_amount(seconds, 'seconds') if seconds else 'to the end'}"
        case s.Wait(seconds):
            return f"wait {_amount(seconds, 'seconds')}"
        case s.Expect(cue, patient, seconds):
            limit = f" (at most {_amount(seconds, 'seconds')})" if seconds else ""
            return f"{'wait until' if patient else 'expect'} {describe_cue(cue)}{limit}"
        case s.Answer(_, _, text):
            return f"answer {target}" + f' with "{text}"' * bool(text)
        case s.Extract(_, pages, most, fields, name):
            words = [
                "extract" + f" {', '.join(fields)} of" * bool(fields) + f" {target}",
                f"up to {_amount(most, 'rows')}" if most else "",
                f"over {_amount(pages, 'pages')}" if pages else "",
                name and f'as "{name}"',
            ]
            return " ".join(filter(None, words))
        case s.Repeat(steps, times, seconds, until):
            bound = _amount(times, "times") if times else f"until {until and describe_cue(until)}"
            bound = f"for {_amount(seconds, 'seconds')}" if seconds else bound
            return f"repeat {bound} [{describe_steps(steps)}]"
        case s.If(cue, steps, otherwise, whenever):
            text = (
                f"{'whenever' if whenever else 'if'} {describe_cue(cue)} [{describe_steps(steps)}]"
            )
            return text + f" otherwise [{describe_steps(otherwise)}]" * bool(otherwise)
        case s.Custom(name, arguments):
            return f"run the action {name}({', '.join(arguments)})"
        case s.Stop(failure):
            return f"fail: {failure}" if failure else "stop"
        case s.Downloaded():
            return "wait until a download is complete"
        case s.Avoid(names):
            return f"in no step choose {_any_of(names)}" if names else "refrain"
        case s.Again(loop, first, last):
            which = f"the last {-first}" if first < 0 else f"{first} to {last or 'here'}"
            return describe_step(loop).replace("[nothing to do]", f"[steps {which}]")
        case s.Goal(text):
            return f"needs a model: {text}"
    return type(step).__name__.lower()
