"""The compiled workflow, and which of its states may come next."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from netgent.workflow.cues import Cue, Question, Tagged
from netgent.workflow.steps import Goal, Step, Stop
from netgent.workflow.values import digest, fill, find_all


class Rule(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    when: Cue | None = None
    """None holds wherever the first step can be taken."""
    steps: tuple[Step, ...] = ()
    interrupt: bool = False
    optional: bool = False
    """A step that the ones after it may pass over."""
    end: bool = False
    fail: str | None = None
    next: tuple[str, ...] | None = None
    max_visits: int = 1

    @property
    def key(self) -> str:
        """Equal for rules that do the same, whatever their name or workflow."""
        return digest([self.when, self.steps])[:32]

    def filled(self, params: Mapping[str, str]) -> "Rule":
        return replace(self, when=fill(self.when, params), steps=fill(self.steps, params))

    @property
    def may_end(self) -> bool:
        return self.end or any(stop.failure is None for stop in find_all(Stop, self.steps))

    @property
    def unread(self) -> list[str]:
        parts = (self.when, self.steps)
        return [each.text for each in find_all(Tagged, parts) if isinstance(each, Question | Goal)]


class Nfa(Struct, frozen=True, kw_only=True, omit_defaults=True):
    states: tuple[Rule, ...]
    first: tuple[str, ...] | None = None
    """The states that may come first; None is any."""

    def rule(self, name: str) -> Rule:
        return next(rule for rule in self.states if rule.name == name)

    def successors(self, last: str | None) -> list[Rule]:
        """In order of precedence: interrupts, then failures, then as written."""
        named = self.first if last is None else self.rule(last).next
        allowed = [r for r in self.states if r.interrupt or named is None or r.name in named]
        return sorted(allowed, key=lambda rule: (not rule.interrupt, rule.fail is None))

    def available(self, last: str | None, visits: Counter[str]) -> list[Rule]:
        """The states that may follow `last` and have visits left."""
        return [r for r in self.successors(last) if r.interrupt or visits[r.name] < r.max_visits]

    def between(self, after: str | None, before: str | None) -> tuple[Rule, ...]:
        """The states written between two others. None is the top of the file."""
        places = {rule.name: n for n, rule in enumerate(self.states)}
        return self.states[places[after] + 1 if after else 0 : places[before] if before else 0]

    def reachable(self) -> set[str]:
        seen, frontier = set[str](), self.successors(None)
        while frontier and len(seen) < len(self.states):
            rule = frontier.pop()
            if rule.name not in seen:
                seen.add(rule.name)
                if not (rule.end or rule.fail or rule.interrupt):
                    frontier += self.successors(rule.name)
        return seen
