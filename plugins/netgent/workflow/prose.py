"""Cuts prose into sentences, and tidies each for the grammar. Quoted text is never touched."""

import re
import unicodedata

from netgent.workflow.asides import without_hints
from netgent.workflow.quoting import QUOTED, outside_quotes
from netgent.workflow.values import PLACEHOLDER

_MARKER = r"(?:\[\d+\]|#\d+(?= [A-Z])|\(\d+\)|(?i:step) \d+(?:[.:)]| [-\u2013—])|\d{1,3}[.)](?=\s))"
_NO_INITIAL = r"(?:(?<!\b[A-Z])|(?<=\+[A-Z])|(?<=[Pp]ress [A-Z])|(?<=[Hh]it [A-Z])|(?=\.$))"
_ABBREVIATED = (
    rf"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bapprox)(?<!\bDr)(?<!\bMr){_NO_INITIAL}"
)
_BREAK = re.compile(
    rf"({QUOTED}|\(\d*[^\d()][^()]*\))|(?:^|\n)[ \t]*(?:{_MARKER}|[-*•](?=\s))"
    rf"|\s(?:\[\d+\]|\d{{1,2}}\)(?=\s))|{_ABBREVIATED}[.!]{{1,9}}(?:\s+{_MARKER}|(?=\s|$))|\n"
    r"""|(?<=["'])\?(?= [A-Z])"""
)
_SPACED_QUOTES = re.compile(r"«\s([^«»]*)\s»")
_STRAIGHT = str.maketrans("“”„«»「」‘’\u00a0", '"""""""\'\' ')  # noqa: RUF001


def straighten(text: str) -> str:
    """The text as a plain editor would have saved it."""
    plain = _SPACED_QUOTES.sub(r'"\1"', unicodedata.normalize("NFC", text)).translate(_STRAIGHT)
    # The original NetGent's way to write a parameter.
    plain = re.sub(r"<secret>([\w-]+)</secret>", r"{{\1}}", plain)
    return PLACEHOLDER.sub(r"{{\1}}", plain)


def split_sentences(text: str) -> list[str]:
    cut = _BREAK.sub(lambda found: found[1] or "\0", _unfold(_unwrap(straighten(text))))
    return [sentence for part in cut.split("\0") if without_hints(sentence := part.strip(" \t,;"))]


def _unfold(text: str) -> str:
    """Puts back the line breaks of a numbered list that YAML folded into one line."""
    expected = 2

    def restore(found: re.Match[str]) -> str:
        nonlocal expected
        if int(found[1]) != expected:
            return found[0]
        expected += 1
        return f"\n{found[1]}. "

    numbered = re.match(r"\s*1\.\s", text)
    return outside_quotes(r"\s(\d{1,3})\.\s(?!\d)", restore, text) if numbered else text


def _unwrap(text: str) -> str:
    """Joins a line to the one before where it plainly continues it."""
    return re.sub(r"(?<=,)[ \t]*\n[ \t]*(?![\[(\d*•-])", " ", text)
