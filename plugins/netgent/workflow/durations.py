"""The amounts in a workflow, once its parameters are known."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from netgent.errors import InputError
from netgent.workflow import steps as s
from netgent.workflow.cues import Target
from netgent.workflow.nfa import Nfa
from netgent.workflow.values import fill, find_all

LONGEST_RUN_S = 7 * 24 * 3600
_UNBOUNDED_S = 3 * 3600
_ROUND_S = 3


def check_amounts(nfa: Nfa, params: Mapping[str, str], path: Path) -> None:
    for amount in find_all(s.Amount, nfa):
        given = fill(amount, params)
        try:
            finite = math.isfinite(float(given))
        except ValueError:
            finite = False
        if not finite:
            raise InputError(f'{path}: {amount.times} should be a number, not "{given.times}".')
    for number in {target.number for target in find_all(Target, nfa)} - {""}:
        if not re.fullmatch(r"[1-9]\d*", given_text := fill(number, params)):
            raise InputError(f'{path}: {number} should count from 1, not be "{given_text}".')
    if sum(_steps_s(fill(rule.steps, params)) for rule in nfa.states) > LONGEST_RUN_S:
        raise InputError(f"{path}: a run would last over a week, which is the limit. Shorten it.")


def planned_s(nfa: Nfa, params: Mapping[str, str]) -> float:
    """How long the workflow's own waits may take."""
    total_s = sum(rule.max_visits * _steps_s(fill(rule.steps, params)) for rule in nfa.states)
    return min(total_s, LONGEST_RUN_S)


def _steps_s(steps: Sequence[s.Step]) -> float:
    return sum(map(_step_s, steps))


def _step_s(step: s.Step) -> float:
    match step:
        case s.Watch(None):
            return _UNBOUNDED_S
        case s.Watch(seconds) | s.Wait(seconds) | s.Expect(seconds=seconds) if seconds:
            return float(seconds)
        case s.Scroll(amount=amount, unit="seconds"):
            return float(amount)
        case s.Repeat(steps, times, seconds):
            once_s = _steps_s(steps) + _ROUND_S
            return float(seconds) + once_s if seconds else float(times or 1) * once_s
        case s.If(_, steps, otherwise):
            return max(_steps_s(steps), _steps_s(otherwise))
    return 0.0
