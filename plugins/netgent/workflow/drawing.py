"""Draws an NFA, as text or as a Mermaid diagram."""

from netgent.workflow.describing import describe_cue, describe_step
from netgent.workflow.nfa import Nfa, Rule


def _marks(rule: Rule) -> str:
    marks = [
        "interrupt" * rule.interrupt,
        "optional" * (rule.optional and not rule.interrupt),
        "end" * rule.end,
        f"fails: {rule.fail}" * bool(rule.fail),
        f"up to {rule.max_visits} visits" * (rule.max_visits > 1),
    ]
    return f"  [{', '.join(filter(None, marks))}]" if any(marks) else ""


def _goes_on(rule: Rule) -> bool:
    return not (rule.end or rule.fail or rule.interrupt)


def as_text(nfa: Nfa) -> str:
    def arrow(names: tuple[str, ...] | None) -> str:
        return "  --> " + (" | ".join(names) if names else "any state")

    lines = ["(start)", arrow(nfa.first)]
    for rule in nfa.states:
        lines.append(rule.name + _marks(rule))
        lines += [f"  when {describe_cue(rule.when)}"] if rule.when else []
        lines += [f"  {n}. {describe_step(step)}" for n, step in enumerate(rule.steps, 1)]
        lines += [arrow(rule.next)] if _goes_on(rule) else []
    return "\n".join(lines)


def as_mermaid(nfa: Nfa) -> str:
    ids = {rule.name: f"s{n}" for n, rule in enumerate(nfa.states)}
    lines, hub = ["stateDiagram-v2"], False
    for rule in nfa.states:
        label = "".join(
            c if c.isalnum() or c == " " else f"#{ord(c)};" for c in rule.name + _marks(rule)
        )
        lines.append(f'  state "{label}" as {ids[rule.name]}')
        lines += [f"  {ids[rule.name]} --> [*]"] if rule.may_end or rule.fail else []
    onward = [(ids[rule.name], rule.next) for rule in nfa.states if _goes_on(rule)]
    for source, names in [("[*]", nfa.first), *onward]:
        hub = hub or names is None
        lines += (
            [f"  {source} --> {ids[name]}" for name in names] if names else [f"  {source} --> any"]
        )
    if hub:
        lines += [f"  any --> {ids[rule.name]}" for rule in nfa.states if not rule.interrupt]
    return "\n".join(lines)
