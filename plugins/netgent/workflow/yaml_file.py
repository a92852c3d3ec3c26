"""YAML as users write it: every scalar stays text, and every value knows its line."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from netgent.errors import InputError

MAX_FILE_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 50_000

_QUOTE_IT = "Put the whole value in quotes, or write it on its own line after `>`."
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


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
        cut_in_quotes = self.value.count('"') % 2 == 1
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
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: is larger than {MAX_FILE_BYTES // 1024} KB. Split it.")
    try:
        text = data.decode("utf-8-sig")
        root = YAML(typ="base", pure=True).compose(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8 text. Save the file as UTF-8.") from None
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
    if "\t" in written:
        fix = "Indent with spaces, not tabs."
    elif any(sign in written for sign in ('"', "'", "{{", "[")) or written.count(": ") > 1:
        fix = (
            "A value that starts with a quote, `{{` or `[`, or has a colon in it, needs quoting, "
            f"and each quote or bracket needs its pair. {_QUOTE_IT}"
        )
    else:
        fix = "Check that the line is indented like its neighbours, with a colon after its key."
    return InputError(f"{path}:{mark.line + 1}: is not valid YAML: {error.problem}. {fix}")


class _Converter:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._values = 0

    def convert(self, node: nodes.Node, name: str, line: int, depth: int) -> Node:
        here = Node(self._path, line, None, name)
        self._values += 1
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            raise here.error(
                f"is nested deeper than {MAX_DEPTH} levels, or its aliases expand past "
                f"{MAX_VALUES} values. Write it out more simply."
            )
        if isinstance(node, nodes.SequenceNode):
            items = [self.convert(n, name, n.start_mark.line + 1, depth + 1) for n in node.value]
            return Node(self._path, line, items, name)
        if isinstance(node, nodes.MappingNode):
            return Node(self._path, line, self._entries(node, here, depth), name)
        if cast(nodes.ScalarNode, node).style:
            return Node(self._path, line, node.value, name)
        end = node.end_mark.index
        rest = self._text[end : end + 200].partition("\n")[0].strip()
        value = None if node.value in ("", "~", "null") else node.value
        return Node(self._path, line, value, name, rest if rest.startswith("#") else "")

    def _entries(self, node: nodes.Node, here: Node, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for key, value in node.value:
            if not isinstance(key, nodes.ScalarNode):
                raise here.error(f"YAML misreads a value that starts with `{{{{`. {_QUOTE_IT}")
            entry = self.convert(value, f"`{key.value}`", key.start_mark.line + 1, depth + 1)
            if key.value == "<<":
                for source in reversed(entry.items()):
                    merged |= source.mapping()
            elif key.value in entries:
                first = entries[key.value].line
                raise entry.error(f'"{key.value}" is also on line {first}. Keep one.')
            else:
                entries[key.value] = entry
        return merged | entries
