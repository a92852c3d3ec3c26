"""A workflow's rules or steps to an NFA, with every fault that can be seen without a browser."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from netgent.errors import InputError
from netgent.workflow import steps as s
from netgent.workflow.chain import chain
from netgent.workflow.cues import Cue, Question, Target
from netgent.workflow.describing import describe_cue, describe_steps
from netgent.workflow.endings import failure_of, giving_up
from netgent.workflow.extensions import require
from netgent.workflow.file import Sentence, Setting, Workflow, WrittenRule
from netgent.workflow.meanings.sayings import all_of
from netgent.workflow.nfa import Nfa, Rule
from netgent.workflow.reading import NO_CONDITION, joined, read_cue, read_sentence, subject_of
from netgent.workflow.references import with_prohibitions, with_repeats
from netgent.workflow.values import placeholders, rewrite
from netgent.workflow.yaml_file import did_you_mean

Placed = list[tuple[s.Step, int]]
"""Steps, each with the line of its sentence."""


class Reading(Struct, frozen=True):
    sentence: Sentence
    meaning: str


class Compiled(Struct, frozen=True):
    workflow: Workflow
    nfa: Nfa
    readings: tuple[Reading, ...]
    lines: dict[str, tuple[int, ...]]
    """For each state: its own line, then those of its steps."""

    @property
    def setting(self) -> Setting:
        return self.workflow.setting

    @property
    def unread(self) -> list[str]:
        return [sentence for rule in self.nfa.states for sentence in rule.unread]

    def where(self, state: str | None, step: int | None = None) -> str:
        """The start of a message about a state or one of its steps, counted from 1."""
        if state not in self.lines:
            return str(self.workflow.path)
        # A program from an earlier release may have read a sentence as more steps.
        line = self.lines[state][: (step or 0) + 1][-1]
        place = f'{self.workflow.path}:{line}: state "{state}"'
        return f"{place}, step {step}" if step else place


def compile_rules(workflow: Workflow) -> Compiled:
    compiler = _Compiler(workflow)
    nfa = compiler.from_states() if workflow.rules else compiler.from_steps()
    return Compiled(workflow, nfa, tuple(compiler.readings), compiler.lines)


def _ends_on_entry(steps: Sequence[s.Step]) -> bool:
    """To "enter" something, with no field named and nothing to follow, is also to send it."""
    last = steps[-1] if steps else None
    if isinstance(last, s.Choose):
        return bool(last.option.starts) and _ends_on_entry(steps[:-1])
    return isinstance(last, s.Type) and last.target.guessed


class _Compiler:
    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._secrets = workflow.setting.secrets
        defaults = {name: value or "" for name, value in workflow.setting.params.items()}
        self._params = defaults | dict.fromkeys(self._secrets, "")
        self.readings: list[Reading] = []
        self.lines: dict[str, tuple[int, ...]] = {}

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self._workflow.path}:{line}: {message}")

    def from_steps(self) -> Nfa:
        written = self._workflow
        placed = self._steps(written.steps, None)
        refrains = re.search(r"(?i)(not|n't|without) (submit|send|press)", written.steps[-1].text)
        if _ends_on_entry([step for step, _ in placed]) and not refrains:
            placed.append((s.Submit(), placed[-1][1]))
        placed += self._expectations(written.expect)
        nfa, places = chain([step for step, _ in placed])
        for name, where in places.items():
            lines = [placed[place][1] for place in where]
            self.lines[name] = (lines[0] if lines else written.steps[-1].line, *lines)
        return nfa

    def from_states(self) -> Nfa:
        written = self._workflow.rules
        nfa = Nfa(states=tuple(self._rule(rule) for rule in written))
        reachable = nfa.reachable()
        if not any(rule.may_end for rule in nfa.states):
            raise self._error(
                written[-1].line, "no state ends the run. Add `end: true` to the last one."
            )
        for rule in written:
            if rule.name not in reachable:
                raise self._error(
                    rule.line, f'no state leads to "{rule.name}". Add it to a `next:`.'
                )
        for rule in written:
            onward = replace(nfa, first=nfa.rule(rule.name).next).reachable() | {rule.name}
            if rule.next and not any(nfa.rule(n).may_end or nfa.rule(n).fail for n in onward):
                raise self._error(
                    rule.line, f'no end can be reached from "{rule.name}". Add one to a `next:`.'
                )
        return nfa

    def _rule(self, rule: WrittenRule) -> Rule:
        if rule.name in self.lines:
            earlier = self.lines[rule.name][0]
            raise self._error(rule.line, f'"{rule.name}" also names line {earlier}. Rename one.')
        names = {other.name.casefold(): other.name for other in self._workflow.rules}
        for successor in rule.next or ():
            if successor.text.casefold() not in names:
                advice = did_you_mean(successor.text, list(names.values()))
                raise self._error(successor.line, f'no state is named "{successor.text}". {advice}')
        cues = [cue for cue in map(self._cue, rule.when) if cue != NO_CONDITION]
        when = all_of(cues) if cues else None
        placed = self._steps(rule.do, subject_of(when)) + self._expectations(rule.expect)
        if not (cues or placed):
            raise self._error(rule.line, "its `when:` is only advice. Say what the page shows.")
        if rule.interrupt and not placed and not rule.fail:
            raise self._error(rule.line, "an interrupt needs a `do:` that makes it go away.")
        self.lines[rule.name] = (rule.line, *(line for _, line in placed))
        steps = tuple(step for step, _ in placed)
        if when and not rule.end:
            steps = giving_up(when, steps, " ".join(sentence.text for sentence in rule.do))
        return Rule(
            name=rule.name,
            when=when,
            steps=steps,
            interrupt=rule.interrupt,
            end=rule.end,
            fail=rule.fail or (failure_of(steps) if when and not rule.end else None),
            next=tuple(names[name.text.casefold()] for name in rule.next or ()) or None,
            max_visits=rule.max_visits,
        )

    def _cue(self, sentence: Sentence, *, advice: bool = True) -> Cue:
        cue = read_cue(sentence.text, self._params)
        cue = Question(sentence.text) if cue == NO_CONDITION and not advice else cue
        self._note(sentence, cue, describe_cue(cue))
        return cue

    def _expectations(self, sentences: Sequence[Sentence]) -> Placed:
        """Advice would be an expectation that cannot fail, so it is left to a model."""
        cues = [(self._cue(sentence, advice=False), sentence.line) for sentence in sentences]
        return [(s.Expect(cue), line) for cue, line in cues]

    def _steps(self, sentences: Sequence[Sentence], subject: Target | None) -> Placed:
        read: list[tuple[s.Step, ...]] = []
        for sentence in sentences:
            steps = read_sentence(sentence.text, self._params, subject)
            read.append(steps := with_repeats(steps, sentence.text, read))
            self._note(sentence, steps, describe_steps(steps))
            # After advice, "it" may mean something that the advice named.
            subject = (subject_of(steps[-1:]) or subject) if steps else None
        placed: Placed = []
        texts = (sentence.text for sentence in sentences)
        heeded = with_prohibitions(list(zip(texts, read, strict=True)))
        for sentence, steps in zip(sentences, heeded, strict=True):
            for step in rewrite(s.If, self._sending_secrets, steps):
                before, line = placed[-1] if placed else (None, sentence.line)
                placed[-1:] = zip(joined(before, step), (line, sentence.line), strict=False)
        return placed

    def _sending_secrets(self, branch: s.If) -> s.If:
        """ "Enter {{pin}} if asked" leaves it unsaid that the PIN is then sent."""
        last = branch.steps[-1] if branch.steps else None
        if isinstance(last, s.Type) and set(placeholders(last.text)) & set(self._secrets):
            return replace(branch, steps=(*branch.steps, s.Submit()))
        return branch

    def _note(self, sentence: Sentence, read: object, meaning: str) -> None:
        untyped = rewrite(s.Type, lambda step: replace(step, text=""), read)
        untyped = rewrite(s.Answer, lambda step: replace(step, text=""), untyped)
        untyped = rewrite(s.Goal, lambda _: None, untyped)
        if misused := set(placeholders(untyped)) & set(self._secrets):
            raise self._error(
                sentence.line,
                f'"{misused.pop()}" is a secret, so it can only be typed into a field. '
                "To use it here, move it to `params:`.",
            )
        try:
            require(read)
        except InputError as error:
            raise self._error(sentence.line, str(error)) from None
        self.readings.append(Reading(sentence, meaning))
