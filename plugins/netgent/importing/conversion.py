"""An original file to the text of a workflow."""

import json
import re
from collections import Counter
from itertools import pairwise
from typing import Any

import msgspec

from netgent.importing import concrete, credentials
from netgent.importing.draft import Draft
from netgent.importing.formats import Call, Original, State
from netgent.workflow import steps as s
from netgent.workflow.cues import Moment
from netgent.workflow.endings import tells_of_failure
from netgent.workflow.prose import split_sentences
from netgent.workflow.reading import read_cue, read_sentence
from netgent.workflow.values import PLACEHOLDER, find_all, placeholders
from netgent.workflow.yaml_file import as_yaml

Rule = dict[str, Any]
_MARKED = re.compile(r"<secret>([\w-]+)</secret>")
_TYPING = ("type", "input_text")
_AT_START, _ANYWHERE = "at the start", "the page has loaded"


def convert(original: Original, unknown_keys: list[str]) -> tuple[str, list[str]]:
    """The workflow, and all that was changed or left out."""
    draft = Draft()
    for key in unknown_keys:
        draft.note(f'The key "{key}" is unknown, and is left out.')
    marked = set(_MARKED.findall(msgspec.json.encode(original).decode()))
    unmarked = _MARKED.sub(r"{{\1}}", msgspec.json.encode(original).decode())
    original = msgspec.json.decode(unmarked, type=Original)
    _declare(original, marked, draft)
    rules = _Converter(original, draft).rules()
    draft.place = ""
    if not draft.start:
        draft.start = draft.param("start_url", None)
        draft.note("It opens no address. Write one under `start:`, or use --set start_url=URL.")
    body = _as_body(rules, draft)
    document = {"start": draft.start, "params": draft.params, "secrets": draft.secrets, **body}
    if original.specification:
        said = split_sentences(original.specification)
        about = (credentials.without_credentials(each, Draft(), signs_in=True) for each in said)
        document = {"description": ". ".join(about) + ".", **document}
    notes = "".join(f"# - {' '.join(note.split())}\n" for note in draft.notes)
    text = as_yaml({key: value for key, value in document.items() if value})
    return f"# Imported from the original NetGent.\n{notes}{text}", draft.notes


def _declare(original: Original, marked: set[str], draft: Draft) -> None:
    """A secret can only be typed, so one that is used otherwise stays a parameter."""
    calls = [c for state in original.states for c in (*state.checks, *state.actions)]
    typed = {
        name: call.text("selector")
        for call in calls
        if isinstance(call, Call) and call.type in _TYPING
        for name in PLACEHOLDER.findall(call.text("text"))
    }
    others = [
        {**c.params, "text": None} if isinstance(c, Call) and c.type in _TYPING else c.params
        for c in calls
        if isinstance(c, Call)
    ]
    shown = PLACEHOLDER.findall(json.dumps(others))
    prose = placeholders([[state.triggers, state.actions] for state in original.states])
    defaults = original.parameters if isinstance(original.parameters, dict) else {}
    for name in dict.fromkeys([*typed, *shown, *prose]):
        secret = credentials.credential_name(f"{name} {typed.get(name, '')}", signs_in=False)
        if name not in shown and (secret or (name in marked and name in typed)):
            draft.secrets.append(name)
        elif name != "run_id":
            draft.params[name] = None if defaults.get(name) is None else str(defaults[name])
            if name in marked or secret:
                draft.note(f'"{name}" is not typed into a field, so it is a parameter.')
    for name in original.parameters:
        if name not in (*draft.params, *draft.secrets):
            draft.note(f'No state uses the parameter "{name}", so it changes nothing.')
            if credentials.credential_name(name, signs_in=False):
                draft.secret(name)
            else:
                draft.param(name, "")


class _Converter:
    def __init__(self, original: Original, draft: Draft) -> None:
        self._states, self._draft = original.states, draft
        acts = [state.actions for state in original.states]
        self._signs_in = credentials.mentions_password(msgspec.json.encode(acts).decode())
        self._names = Counter[str]()

    def rules(self) -> list[Rule]:
        rules = [self._rule(state, number) for number, state in enumerate(self._states, 1)]
        # The state that only opened the site has become `start:`.
        idle = [r for r in rules if r["when"] == [_AT_START] and not (r["do"] or r["end"])]
        return [rule for rule in rules if rule not in idle] or rules

    def _rule(self, state: State, number: int) -> Rule:
        draft, name = self._draft, " ".join((state.name or f"State {number}").split())
        self._names[name.casefold()] += 1
        draft.place = f'State "{name}"'
        if (times := self._names[name.casefold()]) > 1:
            draft.note(f'its name is taken, so it is now "{name} {times}".')
            name = f"{name} {times}"
        if state.executed:
            draft.note("its `executed` list is a record of an old run, and is left out.")
        for key in state.config:
            draft.note(
                f"`config.{key}` is left out. The state is entered once; add a loop to stay."
            )
        when, opens = self._when(state), not draft.start
        actions = list(state.actions)
        if opens and all(isinstance(action, Call) for action in actions):
            actions = self._opened_by_calls(state, when == [_AT_START])
        do = [text for n, action in enumerate(actions) for text in self._sentences(name, n, action)]
        if opens and not draft.start:
            do = self._opened_by_prose(do)
        if opens and draft.start and (number == 1 or not when) and len(self._states) > 1:
            when = [_AT_START]
        # The original has one kind of end, and only its words tell a failure.
        fail = state.end_state if tells_of_failure(state.end_state or "") else None
        end = bool(state.end_state and not fail)
        return {"name": name, "when": when, "do": do, "end": end, "fail": fail}

    def _when(self, state: State) -> list[str]:
        urls = [check.text("url") for check in state.checks]
        triggers = [state.triggers] if isinstance(state.triggers, str) else state.triggers
        said = [sentence for trigger in triggers for sentence in split_sentences(trigger)]
        starts = any(read_cue(sentence, {}) == Moment("start") for sentence in said)
        if starts or any(url.startswith(concrete.NEW_TAB) for url in urls):
            return [_AT_START]
        checks = (concrete.check_sentence(check, self._draft) for check in state.checks)
        return list(
            dict.fromkeys(filter(None, (*checks, *(t for t in triggers if split_sentences(t)))))
        )

    def _opened_by_calls(self, state: State, on_new_tab: bool) -> list[Call | str]:
        """Takes `start` from the first actions, and returns those that are left."""
        draft, calls = self._draft, [call for call in state.actions if isinstance(call, Call)]
        for n, call in enumerate(calls):
            typed = on_new_tab and call.type in _TYPING
            if (typed or call.type in ("navigate", "go_to_url")) and (url := concrete.url_of(call)):
                draft.start, rest = url, calls[n + 1 :]
                sent = (
                    typed
                    and rest
                    and (
                        "enter" in rest[0].text("key", "keys").lower()
                        or "option" in rest[0].text("selector")
                    )
                )
                if n or typed:
                    draft.note("what it did on the browser's new-tab page is replaced by `start:`.")
                return list(rest[1:] if sent else rest)
            if not on_new_tab and call.type != "wait":
                break
        later = (check.text("url") for each in self._states for check in each.checks)
        draft.start = next((url for url in later if url.startswith("http")), "")
        if not on_new_tab:
            return list(calls)
        draft.note(
            f"its {len(calls)} actions reached the site through a search on the new-tab page. They "
            "are left out, and `start:` is the first address that a state checks for."
        )
        return []

    def _opened_by_prose(self, sentences: list[str]) -> list[str]:
        params = dict.fromkeys(self._draft.params, "")
        for n, sentence in enumerate(sentences):
            steps = [step for step in read_sentence(sentence, params) if not _opens_tab(step)]
            goals = " ".join(goal.text for goal in find_all(s.Goal, steps))
            if found := re.search(r"https?://[^\s\"')]+", goals):
                self._draft.start = found[0].rstrip(".,")
                break
            if steps and isinstance(steps[0], s.Navigate):
                self._draft.start, rest = steps[0].url, sentences[n + 1 :]
                if steps[1:]:
                    self._draft.note("it opens `start:` again. Remove that from its sentence.")
                    return sentences[n:]
                return rest[bool(rest and read_sentence(rest[0], {}) == (s.Press("Enter"),)) :]
            if steps and not isinstance(steps[0], s.Wait | s.Press):
                break
        return sentences

    def _sentences(self, state: str, number: int, action: Call | str) -> list[str]:
        draft = self._draft
        draft.place = f'State "{state}", step {number + 1}'
        if isinstance(action, str):
            sentences = [
                credentials.without_credentials(each, draft, signs_in=self._signs_in)
                for each in split_sentences(action)
            ]
            # In the original, this ended the state and not the run.
            stops = [each for each in sentences if read_sentence(each, {}) == (s.Stop(),)]
            if stops:
                draft.note(f'"{stops[0]}" only ended its state, and is left out.')
            return [each for each in sentences if each not in stops]
        if not (sentence := concrete.action_sentence(action, draft, signs_in=self._signs_in)):
            return []
        known = dict.fromkeys([*draft.params, *draft.secrets], "")
        unread = any(find_all(s.Goal, read_sentence(sentence, known)))
        return [concrete.cannot_do(action.type, draft) if unread else sentence]


def _opens_tab(step: s.Step) -> bool:
    return step == s.Travel("open_tab")


def _as_body(rules: list[Rule], draft: Draft) -> dict[str, Any]:
    if not any(rule["do"] or rule["when"] for rule in rules) and "{{start_url" in draft.start:
        rules[0]["do"] = ['Fail with "the original had no browser action to carry over"']
    if len(rules) == 1 and rules[0]["when"] in ([], [_AT_START]):
        return {"steps": rules[0]["do"] or ["Wait until the page has loaded"]}
    if not any(rule["end"] for rule in rules):
        ending = next((rule for rule in reversed(rules) if not rule["fail"]), rules[-1])
        ending.update(end=True, fail=None)
        draft.note(f'It has no good end, so the run now ends after "{ending["name"]}".')
    if not all(rule["when"] for rule in rules):
        draft.note("A state has no checks, so the states now come in the order of the file.")
        last = next(n for n, rule in enumerate(rules) if rule["end"])
        for rule, following in pairwise(rules[: last + 1]):
            rule["next"] = [following["name"]]
        for rule in rules[last + 1 :]:
            draft.note(f'The state "{rule["name"]}" comes after the end, and is left out.')
        rules = rules[: last + 1]
    for rule in rules:
        rule["when"] = rule["when"] or [_ANYWHERE]
    return {"states": [{key: value for key, value in r.items() if value} for r in rules]}
