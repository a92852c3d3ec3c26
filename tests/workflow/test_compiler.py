import json
from collections import Counter
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from netgent.errors import InputError
from netgent.pipeline.compile import compile_workflow
from netgent.workflow.chain import chain
from netgent.workflow.cues import Says, Target
from netgent.workflow.file import SCHEMA
from netgent.workflow.steps import Amount, Click, If, Type, Wait

SHIPPED = sorted(Path("include/workflows").rglob("*.yaml"))
START = "start: https://example.org\n"


@pytest.fixture
def compiled(tmp_path):
    def compile_text(text):
        (tmp_path / "flow.yaml").write_bytes(text.encode())
        return compile_workflow(tmp_path / "flow.yaml")

    return compile_text


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_workflows_fit_the_schema_and_need_no_model(path):
    jsonschema.validate(YAML(typ="safe").load(path), SCHEMA)
    assert compile_workflow(path).unread == []


def test_a_list_numbered_lines_and_prose_give_one_nfa(compiled):
    forms = [
        "steps:\n  - Click Pages\n  - Click Skip if it is shown\n  - Wait 2 seconds\n",
        "steps: |\n  1. Click Pages\n  2. Click Skip if it is shown\n  3. Wait 2 seconds\n",
        "steps: >\n  1. Click Pages\n  2. Click Skip if it is shown\n  3. Wait 2 seconds\n",
        "steps: >\n  [1] Click Pages\n  [2] Click Skip if it is shown\n  [3] Wait 2 seconds\n",
        "steps: Click Pages, click Skip if it is shown and wait 2 seconds.\n",
    ]
    nfas = [compiled(START + form).nfa for form in forms]
    assert [rule.optional for rule in nfas[0].states] == [False, True, False]
    assert nfas == [nfas[0]] * len(forms)


def test_earlier_steps_are_repeated_only_if_their_numbers_fit(compiled):
    again = compiled(START + "steps: [Click A, Click B, Wait 1 s, Repeat steps 2-3 twice]")
    assert again.readings[-1].meaning == 'repeat 2 times [click "B"; wait 1 seconds]'
    for unsure in ("Repeat steps 1-2 twice", "Repeat this twice", "Repeat the last 5 steps"):
        assert compiled(START + f"steps: [Click A, Click B, Wait 1 s, {unsure}]").unread == [unsure]


def test_a_model_is_told_what_is_forbidden(compiled):
    unread = compiled(START + "steps: [Find a bargain, Do not place the order]").unread
    assert unread == ["Find a bargain. Do not place the order"]


def test_a_file_as_editors_save_it_gives_the_same_result(compiled):
    clean = (
        START + 'params: {v: "4.10"}\nstates:\n- when: the page says "It\'s {{v}}"\n  end: true\n'
    )
    typed = (
        "\ufeffStart: https://example.org\r\nParams: {v: 4.10}\r\nSTATES:\r\n"
        "- When: the page says \u201cIt\u2019s {{ v }}\u201d\r\n  End: Yes\r\n"
    )
    one, other = compiled(clean), compiled(typed)
    assert (one.nfa, one.setting) == (other.nfa, other.setting)
    assert one.workflow.content_key == other.workflow.content_key


def states(*rules):
    return START + "states:\n" + "".join(f"  - {json.dumps(rule)}\n" for rule in rules)


SHOWN = {"when": "a form is shown"}


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        (START + "step: Click Go\n", 2, 'Did you mean "steps"'),
        (START + "steps:\n  - Type {{emial}}\nparams: {email: a}\n", 3, 'Did you mean "email"'),
        (START + "steps:\n  - Wait: 5 seconds\n", 3, "in quotes"),
        (START + "steps:\n  - Click Tab #2\n", 3, "as a comment"),
        (START + 'steps:\n  - "Save" is clicked\n', 3, "in quotes"),
        (START + "secrets: [pin]\nsteps: Click {{pin}}\n", 3, "only be typed"),
        ("start: example\nsteps: Click Go\n", 1, "https://"),
        (states(SHOWN), 3, "end: true"),
        (states({**SHOWN, "next": "Nope"}, {**SHOWN, "end": True}), 3, 'no state is named "Nope"'),
        (states({**SHOWN, "name": "A"}, {**SHOWN, "name": "A", "end": True}), 4, "Rename"),
        (states({**SHOWN, "name": "A", "next": "A"}, {**SHOWN, "end": True}), 3, "no end can be"),
        (START + "steps: " + "[" * 50 + "]" * 50, 2, "nested"),
    ],
)
def test_a_fault_gives_the_line_and_the_fix(compiled, text, line, fix):
    with pytest.raises(InputError) as caught:
        compiled(text)
    assert f"flow.yaml:{line}: " in str(caught.value)
    assert fix in str(caught.value)


targets = st.sampled_from("ABC").map(lambda name: Target(name, name))
simple = targets.map(Click) | targets.map(lambda t: Type("x", t)) | st.just(Wait(Amount(1)))
steps = simple | st.builds(If, st.just(Says("x")), st.tuples(simple), whenever=st.booleans())


@given(st.lists(steps, max_size=8), st.randoms())
def test_every_walk_through_a_chain_takes_each_required_step_in_order(written, random):
    nfa, _ = chain(written)
    assert nfa.reachable() == {rule.name for rule in nfa.states}
    last, visits, taken = None, Counter(), []
    while last is None or not nfa.rule(last).end:
        rule = random.choice([r for r in nfa.available(last, visits) if not r.interrupt])
        last = rule.name
        visits[last] += 1
        taken += () if rule.optional else rule.steps
    assert taken == [step for step in written if not isinstance(step, If)]


@pytest.mark.parametrize(
    ("rest", "fails"),
    [("do: Stop", True), ("do: Stop, end: true", False), ("do: [Reload the page, Stop]", False)],
)
def test_to_stop_at_an_error_is_to_fail_unless_it_is_marked_as_an_end(compiled, rest, fails):
    denied = f"""{{name: Denied, when: 'the page says "Access denied"', {rest}}}"""
    watch = "{name: Watch, when: a video player is shown, end: true}"
    rule = compiled(f"{START}states: [{denied}, {watch}]").nfa.rule("Denied")
    assert bool(rule.steps[-1].failure) == fails
