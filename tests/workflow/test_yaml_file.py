import pytest

from netgent.errors import InputError
from netgent.workflow.yaml_file import read_yaml


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (path := tmp_path / "a.yaml").write_bytes(text if type(text) is bytes else text.encode())
        return read_yaml(path).mapping()

    return read_text


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("4.10: 0123", "0123"),
        ("4.10:\u00a0Ada\u00a0King", "Ada King"),
        ("\u201c4.10\u201d: \u201c@daily\u201d", "@daily"),
        ("4.10: \u201e{{base_url}}/\u201c", "{{base_url}}/"),
        ("4.10: \u2018Who\u2019s there\u2019", "Who\u2019s there"),
        ("4.10: \u201cA\u201d or \u201cB\u201d", "\u201cA\u201d or \u201cB\u201d"),
        ("4.10: '\u201cA\u201d'", "\u201cA\u201d"),
        ("4.10: !!str 宦奖", "宦奖"),
        ("a: &same Диро\r\n4.10: *same\r\n", "Диро"),
    ],
)
def test_a_value_is_the_text_that_was_meant(read, typed, text):
    assert read(typed)["4.10"].text() == text


@pytest.mark.parametrize(
    "typed", ["90", "90s", "90 seconds", "1.5m", "1.5 Min", "90000ms", "0.025h"]
)
def test_a_time_is_read_in_every_unit(read, typed):
    assert read(f"a: {typed}")["a"].seconds(most_hours=1) == 90


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("a: @daily", "in quotes"),
        ("a: */5 * * * *", "in quotes"),
        ("a: *hunter2", "in quotes"),
        ("a: !hunter2", "in quotes"),
        ("a: !hunter2 b", "in quotes"),
        ("a: &hunter2", "in quotes"),
        ("a: {{email}} goes here", "in quotes"),
        ("a: Click: Go", "in quotes"),
        ("a: Click \u201cItem # 2\u201d", "as a comment"),
        ("a: [\u201cone, two\u201d]", "straight ones"),
        ("---\na: b", "Remove this line"),
        ("```", "Remove this line"),
        ("a: Köln".encode("cp1252"), "Save it as UTF-8"),
    ],
)
def test_what_yaml_would_misread_gets_its_line_and_its_fix(read, line, fix):
    with pytest.raises(InputError, match=rf"a\.yaml:2: .*{fix}") as raised:
        read(b"first: 1\n" + (line if type(line) is bytes else line.encode()))["a"].text()
    assert "hunter2" not in str(raised.value)
