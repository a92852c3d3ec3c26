"""Cuts prose into sentences, and tidies each for the grammar. Quoted text is never touched."""

import re
import unicodedata

from netgent.workflow.lexicon import lexicon
from netgent.workflow.values import PLACEHOLDER

_QUOTED = r"""(?<!\w)(?:"[^"]*"|`[^`]*`|'.*?'(?!\w))"""
_MARKER = r"(?:\[\d+\]|\(\d+\)|(?i:step) \d+[.:)]|\d{1,3}[.)](?=\s))"
_ABBREVIATED = r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\b[A-Z])(?<!\bDr)(?<!\bMr)"
_BREAK = re.compile(
    rf"({_QUOTED}|\([^()]*[^\d()][^()]*\))|(?:^|\n)[ \t]*(?:{_MARKER}|[-*•](?=\s))"
    rf"|\s(?:\[\d+\]|\d{{1,2}}\)(?=\s))|{_ABBREVIATED}[.!]+(?:\s+{_MARKER}|(?=\s|$))|\n"
)
_ASIDE = re.compile(rf"({_QUOTED})|(?:^|\s+)\(([^()]*)\)")
_STRAIGHT = str.maketrans("“”„«»‘’\u00a0", '"""""\'\' ')  # noqa: RUF001


def straighten(text: str) -> str:
    """The text as a plain editor would have saved it."""
    plain = unicodedata.normalize("NFC", text).translate(_STRAIGHT)
    return PLACEHOLDER.sub(r"{{\1}}", plain)


def split_sentences(text: str) -> list[str]:
    cut = _BREAK.sub(lambda found: found[1] or "\0", _unfold(_unwrap(straighten(text))))
    return [sentence for part in cut.split("\0") if without_hints(sentence := part.strip(" \t,;"))]


def _unfold(text: str) -> str:
    """Puts back the line breaks of a numbered list that YAML folded into one line."""
    expected = 2

    def restore(found: re.Match[str]) -> str:
        nonlocal expected
        if found[1] or int(found[2]) != expected:
            return found[0]
        expected += 1
        return f"\n{found[2]}. "

    numbered = re.match(r"\s*1\.\s", text)
    return re.sub(rf"({_QUOTED})|\s(\d{{1,3}})\.\s(?!\d)", restore, text) if numbered else text


def _unwrap(text: str) -> str:
    """Joins a line to the one before where it plainly continues it."""
    return re.sub(r"(?<=,)[ \t]*\n[ \t]*(?![\[(\d*•-])", " ", text)


def without_hints(sentence: str) -> str:
    """Drops asides in brackets that only advise. One that changes the meaning stays, unread."""
    vocabulary = lexicon()

    def keep(found: re.Match[str]) -> str:
        if found[1]:
            return found[0]
        if PLACEHOLDER.fullmatch(found[2]):
            return f" {found[2]}"
        # "English (CC)" is a name.
        if re.fullmatch(r"[A-Z]\w*", found[2]) and found[2] != "Optional":
            return found[0]
        aside = found[2].strip().lower()
        if aside in ("optional", *(f"if {word}" for word in vocabulary.words["available"])):
            return " if present"
        words = set(re.findall(r"[\w']+", aside))
        if aside.startswith(("do not ", "don't ", "no need ", "use ")):
            return ""
        decides = not words.isdisjoint(vocabulary.sets["deciding"]) or re.search(r"\d|\{\{", aside)
        return "" if "trigger" in words or not decides else found[0]

    return _ASIDE.sub(keep, sentence).strip()
