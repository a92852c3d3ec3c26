"""Cuts a sentence into pieces, and finds every terminal of the grammar that begins at each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, Self

from netgent.workflow.lexicon import lexicon

_QUOTED = r""""[^"]*"|`[^`]*`|'.*?'(?!\w)"""
_CHUNK = re.compile(
    rf"{_QUOTED}|\([A-Z\d][\w ]*\)|(?<!\S)~(?=\d)"
    rf"|\d{{1,3}}(?:,\d{{3}})+\b|[,;:—]|->|[^\s,;—]*[^\s,;:—]"
)
# "Five-minute", "20s", "50%" and "Ctrl+S" have parts that the grammar reads one by one.
_PIECE = re.compile(r"^-?[\d,]*\.?\d+|\{\{[\w-]+\}\}|\d+(?:\.\d+)?|(?<=[^+])[^-+\d{]+|[^-+\d{]+")
_PARAM = r"\{\{[\w-]+\}\}"
_SHAPES = {
    "QUOTED": rf"(?!`(css|xpath): )({_QUOTED})",
    "SELECTOR": r"`(css|xpath): .+`",
    "ID": r"""["']?[A-Za-z][\w-]*["']?""",
    "PARAM": _PARAM,
    "NTH": r"#\d+|\d+(st|nd|rd|th)",
    "CLOCK": r"\d+(:\d\d){1,2}",
    "RATIO": r"\d+/[1-9]\d*(st|nd|rds?|ths?)?",
    "BRACKETED": r"\([\w ]+\)",
    "BARE_SELECTOR": r"[#.][A-Za-z]\w*[-_][\w-]+|[a-z]+\[[\w-]+=[^]]+\]",
    "CODE": r"(?!['\"`(])(\S*[\d@_]\S*|[A-Z]{4,})",
    "DEED": r"(?i:[a-z]{2,}ed|sent|done|complete|successful|live)",
}
_PIECE_SHAPES = {
    "DIGITS": r"-?[\d,]*\.?\d+",
    "PARAM_NUMBER": _PARAM,
    "CHARACTER": r"[a-z/?]",
}
_OPEN_ENDED = frozenset(
    {"DIGITS", "PARAM_NUMBER", "CARDINAL", "MODIFIER", "UNIT", "_NUMBER", '"x"'}
)
_FEWEST_TITLED = 4


class Token(str):
    """A terminal, as it was written."""

    type: str
    meaning: str

    def __new__(cls, text: str, kind: str, meaning: str = "") -> Self:
        token = super().__new__(cls, text)
        token.type, token.meaning = kind, meaning
        return token


class Piece(NamedTuple):
    folded: str
    start: int
    end: int
    chunk: str
    """The whole word, if this is its first piece."""


Terminals = dict[str, dict[int, Token]]
"""By name and by the piece after its last."""


def _pieces(text: str) -> Iterator[Piece]:
    for chunk in _CHUNK.finditer(text):
        whole = re.fullmatch(_QUOTED, chunk[0]) or not re.search(r"[-+\d{]", chunk[0])
        spans = [] if whole else [found.span() for found in _PIECE.finditer(chunk[0])]
        if chunk[0].endswith(("+", "-", ">")) or not spans:
            spans = [(0, len(chunk[0]))]
        for n, (start, end) in enumerate(spans):
            folded = chunk[0][start:end].lower()
            at = chunk.start()
            yield Piece(
                folded.rstrip("?!") or folded, at + start * bool(n), at + end, chunk[0] * (not n)
            )


@cache
def _phrases() -> dict[tuple[str, ...], list[tuple[str, str]]]:
    """For the pieces of each phrase of the lexicon: the terminals that it is, and its meanings."""
    vocabulary, found = lexicon(), defaultdict(list)
    listed = [(f"_{name.upper()}", dict.fromkeys(p, "")) for name, p in vocabulary.words.items()]
    for name, phrases in (*listed, *((n.upper(), m) for n, m in vocabulary.meanings.items())):
        for phrase, meaning in phrases.items():
            found[tuple(re.split(r"[ ]|(?<=\w)-", phrase))].append((name, meaning))
    return dict(found)


@cache
def _shapes() -> dict[str, re.Pattern[str]]:
    sets = {name: "|".join(lexicon().sets[name]) for name in ("domains", "extensions")}
    url = (
        rf"((?i:https?)://|/|www\.|localhost[:/]|{_PARAM}[/?#]|\d+\.\d+\.\d+\.\d+"
        rf"|[\w.-]+\.(?i:{sets['domains']})(?![\w.-]))[^\s\"'`]*"
    )
    shapes = {
        "URL": rf"(?!/$){url}",
        "QUOTED_URL": f"[\"'`]{url}[\"'`]",
        "FILE": rf"[^\s\"'`]+\.(?i:{sets['extensions']})",
        "FUNCTION_KEY": r"[Ff]\d\d?",
    }
    return {name: re.compile(shape) for name, shape in (_SHAPES | shapes).items()}


def _is_titled(words: list[str]) -> bool:
    sets = lexicon().sets
    plain = [word for word in words if word[0].islower()]
    if len(words) >= _FEWEST_TITLED and len(plain) <= 0.2 * len(words):
        return True
    # Many leave the small words small, but none gives a capital to "Has" in a name.
    signs = sets["never_titled"] + sets["titled_in_long"] * (len(words) > _FEWEST_TITLED + 1)
    telling = any(word[0].isupper() and word.lower() in signs for word in words[1:])
    telling = telling or bool(re.search(r" (the|an?)( [A-Z]\w*){2}", " ".join(words)))
    return telling and all(word in sets["small_in_titles"] for word in plain)


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces = list(_pieces(text))
        self.cased = not _is_titled([piece.chunk for piece in self.pieces if piece.chunk.isalpha()])
        """Whether a capital marks a name. It does not In A Sentence Like This."""
        self.terminals = [self._terminals_at(n) for n in range(len(self.pieces))] + [{}]

    def written(self, start: int, end: int) -> str:
        return self.text[self.pieces[start].start : self.pieces[end - 1].end] if end > start else ""

    def _ends_word(self, end: int) -> bool:
        return end == len(self.pieces) or bool(self.pieces[end].chunk)

    def _terminals_at(self, start: int) -> Terminals:
        found: Terminals = defaultdict(dict)

        def note(name: str, end: int, meaning: str = "") -> None:
            if name in _OPEN_ENDED or self._ends_word(end):
                found[name][end] = Token(self.written(start, end), name, meaning)

        piece, folded = self.pieces[start], tuple(p.folded for p in self.pieces[start : start + 9])
        for size in range(1, len(folded) + 1):
            for name, meaning in _phrases().get(folded[:size], ()):
                # In "Click Join Now", the last word is part of the name.
                optional = name == "_TRAIL" or (name == "_NAMED" and piece.chunk == "About")
                if optional and start and self.cased and piece.chunk.istitle():
                    continue
                note(name, start + size, meaning)
        note(f'"{piece.folded}"', start + 1)
        for name, shape in _PIECE_SHAPES.items():
            if re.fullmatch(shape, piece.folded):
                note(name, start + 1)
        if piece.chunk:
            end = next(n for n in range(start + 1, len(self.pieces) + 1) if self._ends_word(n))
            for name in self._classes(piece.chunk, first=start == 0):
                found[name][end] = Token(piece.chunk, name)
        return dict(found)

    def _classes(self, chunk: str, *, first: bool) -> Iterator[str]:
        """The terminals that a word is by its shape, or by not being in the lexicon."""
        shapes = [name for name, shape in _shapes().items() if shape.fullmatch(chunk)]
        yield from shapes
        if chunk[0] in "\"'`(" or chunk in (",", ";", ":", "—", "->", "-", ">", "→", "/"):
            return
        yield "ANY"
        sets, word = lexicon().sets, chunk.lower().rstrip("?!")
        if "URL" in shapes and "FILE" not in shapes:
            return
        if word not in sets["deciding"] and "{{" not in chunk and "FILE" not in shapes:
            yield "FREE"
        if word in sets["deciding"] and word not in sets["joining_clauses"]:
            yield "QUALIFIER"
        capital = chunk[0].isupper()
        if re.search(r"(n't|'ve|'ll|'re|'d)$", word) and (first or not capital):
            return
        adverb = word.endswith("ly") and word not in sets["no_adverbs"]
        named = capital and self.cased and not first
        if (adverb or word.removesuffix("'s") in sets["logic"]) and not named:
            return
        yield "WORD"
        if named or chunk[0] in "0123456789@#":
            yield "PROPER"
