"""YAML as users write it: every scalar stays text, and every value knows its line."""

import difflib
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from netgent.errors import InputError
from netgent.workflow.text_file import KB, MB, read_text

MAX_FILE_BYTES = 256 * KB
MAX_DEPTH = 20
MAX_VALUES = 50_000
MAX_CHARACTERS = 2 * MB

_QUOTE_IT = "Put the whole value in quotes, or write it on its own line after `>`."
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNITS = {
    **dict.fromkeys(("ms", "millisecond"), 0.001),
    **dict.fromkeys(("", "s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3600),
}
# What an editor makes of the quotes that were typed around a value.
_CURLED = re.compile(
    "\u201c([^\u201c\u201d]*)\u201d|\u201e([^\u201c]*)\u201c|\u2018([^\u2018]*)\u2019"
)
_UNCLOSED = re.compile("\u201c[^\u201c\u201d]*")


def did_you_mean(word: str, choices: Collection[str]) -> str:
    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Use one of: {', '.join(choices)}." if choices else ""


@dataclass(frozen=True)
class Node:
    path: Path
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    name: str = "the file"
    """What to call this value in a message: its key, or its list's."""
    comment: str = ""
    """What YAML cut from the end of an unquoted value as a comment."""

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path}:{self.line}: {message}")

    def text(self) -> str:
        if self.value is None:
            raise self.error(f"{self.name} is empty. Give it a value, or remove it.")
        if isinstance(self.value, dict):
            raise self.error(
                f"{self.name} should be text, but YAML read a colon in it as a key. {_QUOTE_IT}"
            )
        if isinstance(self.value, list):
            raise self.error(f"{self.name} should be one piece of text, not a list.")
        cut_in_quotes = sum(map(self.value.count, '"\u201c\u201d\u201e')) % 2 == 1
        if self.comment and (cut_in_quotes or self.comment[1:2] not in ("", " ", "#")):
            raise self.error(
                f'YAML drops "{self.comment}" from {self.name} as a comment. {_QUOTE_IT} '
                "If it is a comment, put a space after the #."
            )
        return self.value

    def flag(self) -> bool:
        if (flag := _FLAGS.get(self.text().lower())) is None:
            raise self.error(f'{self.name} should be true or false, not "{self.value}".')
        return flag

    def count(self, most: int) -> int:
        text = self.text()
        if not (text.isdecimal() and len(text) < 12 and 1 <= int(text) <= most):
            raise self.error(
                f'{self.name} should be a whole number from 1 to {most}, not "{text}".'
            )
        return int(text)

    def seconds(self, most_hours: int) -> float:
        found = re.fullmatch(r"(\d{1,9}\.?\d*)\s*([a-z]*)", self.text().lower())
        unit = found and _UNITS.get(found[2], _UNITS.get(found[2].removesuffix("s")))
        if not (found and unit and 0 < float(found[1]) * unit <= most_hours * 3600):
            raise self.error(
                f"{self.name} should be a time such as 90s or 5min, of up to {most_hours} "
                f'hour{"s" * (most_hours > 1)}, not "{self.value}".'
            )
        return float(found[1]) * unit

    def items(self) -> "list[Node]":
        """The entries of a list; a single value is a list of one."""
        if self.value is None:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def mapping(self) -> "dict[str, Node]":
        """The entries under keys that the user chooses."""
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.error(f"{self.name} should be made of `key: value` lines.")
        return self.value

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> "dict[str, Node]":
        """The entries under fixed keys, however those are capitalised."""
        found: dict[str, Node] = {}
        for written, node in self.mapping().items():
            key = written.lower().replace("-", "_").replace(" ", "_")
            if key not in known:
                raise node.error(f'unknown key "{written}". {did_you_mean(key, known)}')
            if key in found:
                raise node.error(f'"{key}" is also on line {found[key].line}. Keep one.')
            found[key] = node
        for key in required:
            if key not in found:
                raise self.error(f"`{key}:` is missing from {self.name}. Add it.")
        return found


def read_yaml(path: Path) -> Node:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        root = YAML(typ="base", pure=True).compose(text)
    except MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
    except YAMLError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path}:1: is not YAML: {reason}. Save it as plain text.") from None
    except RecursionError:
        raise InputError(f"{path}:1: is nested deeper than {MAX_DEPTH} levels.") from None
    if root is None:
        raise InputError(f"{path}:1: the file is empty. Write `key: value` lines in it.")
    return _Converter(path, text).convert(root, "the file", root.start_mark.line + 1, 0)


def _syntax_error(path: Path, text: str, error: MarkedYAMLError) -> InputError:
    unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
    mark = error.context_mark if unclosed else error.problem_mark
    written = [*text.split("\n"), ""][mark.line]
    problem = error.problem or ""
    if "alias" in f"{error.context} {problem}" or "tag" in problem:
        # The parser would quote the value, which may be a password.
        problem, fix = "a value starts with * or !", _QUOTE_IT
    elif "\t" in written:
        fix = "Indent with spaces, not tabs."
    elif written.startswith(("---", "```")):
        fix = "Remove this line."
    elif "cannot start any token" in problem:
        fix = _QUOTE_IT
    elif any(sign in written for sign in ('"', "'", "{{", "[")) or written.count(": ") > 1:
        fix = (
            "A value that starts with a quote, `{{` or `[`, or has a colon in it, needs quoting, "
            f"and each quote or bracket needs its pair. {_QUOTE_IT}"
        )
    else:
        fix = "Check that the line is indented like its neighbours, with a colon after its key."
    return InputError(f"{path}:{mark.line + 1}: is not valid YAML: {problem}. {fix}")


class _Converter:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._values = self._characters = 0

    def convert(self, node: nodes.Node, name: str, line: int, depth: int) -> Node:
        here = Node(self._path, line, None, name)
        self._values += 1
        self._characters += len(node.value)
        if depth > MAX_DEPTH or self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise here.error(
                f"is nested deeper than {MAX_DEPTH} levels, or its aliases expand past "
                f"{MAX_VALUES} values or {MAX_CHARACTERS // MB} MB. Write it out more simply."
            )
        if isinstance(node, nodes.SequenceNode):
            items = [self.convert(n, name, n.start_mark.line + 1, depth + 1) for n in node.value]
            return Node(self._path, line, items, name)
        if isinstance(node, nodes.MappingNode):
            return Node(self._path, line, self._entries(node, here, depth), name)
        assert isinstance(node, nodes.ScalarNode)
        first = self._text[node.start_mark.index : node.start_mark.index + 2]
        if (first[:1] == "!" and first != "!!") or (first[:1] == "&" and not node.value):
            raise here.error(f"YAML drops the word after a leading ! or & in {name}. {_QUOTE_IT}")
        if node.style:
            return Node(self._path, line, node.value, name)
        end = node.end_mark.index
        rest = self._text[end : end + 200].partition("\n")[0].strip()
        value = None if node.value in ("", "~", "null") else _uncurled(node.value, here)
        return Node(self._path, line, value, name, rest if rest.startswith("#") else "")

    def _entries(self, node: nodes.Node, here: Node, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for key, value in node.value:
            if not isinstance(key, nodes.ScalarNode):
                raise here.error(f"YAML misreads a value that starts with `{{{{`. {_QUOTE_IT}")
            line = key.start_mark.line + 1
            name = key.value if key.style else _uncurled(key.value, Node(self._path, line, None))
            entry = self.convert(value, f"`{name}`", line, depth + 1)
            if name == "<<":
                for source in reversed(entry.items()):
                    merged |= source.mapping()
            elif name in entries:
                raise entry.error(f'"{name}" is also on line {entries[name].line}. Keep one.')
            else:
                entries[name] = entry
        return merged | entries


def _uncurled(text: str, place: Node) -> str:
    if _UNCLOSED.fullmatch(text):
        raise place.error(
            "YAML does not know curly quotes, and cut the text between them at a comma, colon or "
            '#. Use straight ones: "'
        )
    found = _CURLED.fullmatch(text)
    return "".join(found.groups("")) if found else text


def as_yaml(document: object) -> str:
    writer, text = YAML(), io.StringIO()
    writer.width = MAX_FILE_BYTES
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(document, text)
    return text.getvalue()
