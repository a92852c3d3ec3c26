"""Finds the credentials in an original file, which become secrets and are not copied."""

import re

from netgent.importing.draft import Draft
from netgent.workflow.quoting import QUOTED
from netgent.workflow.reading import read_sentence
from netgent.workflow.steps import Goal, Type
from netgent.workflow.values import PLACEHOLDER, find_all
from netgent.workflow.words import canonical, word_set

_WORD = r"(?i:password|passphrase|passcode|\bpin|token|secret|\botp)"
_VALUE = rf"(?P<value>{QUOTED}|(?![\[(])[^\s,;]*[\d@!#$%&*_][^\s,;]*(?<![.)]))"
_BESIDE = (
    rf"(?P<kind>{_WORD})\b\W*?(?:[a-zA-Z]+\W+?){{0,4}}?{_VALUE}",
    rf"(?P<kind>{_WORD})(?::| is|=) ?(?P<value>\w+)",
    rf"{_VALUE} (?:in|into|as|for) (?:\w+ ){{0,2}}(?P<kind>{_WORD})",
)


def credential_name(words: str, *, signs_in: bool) -> str | None:
    """What to call the secret that a field so described takes. None if it takes none."""
    said = canonical(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words))
    wanted = (word_set("secret") - {"code", "key"}) | ({"email", "username"} if signs_in else set())
    first = min(
        (word for word in said if word in wanted), key=lambda w: w != "password", default=""
    )
    return first or None


def mentions_password(text: str) -> bool:
    return bool(re.search(rf"{_WORD}\b", text))


def without_credentials(sentence: str, draft: Draft, *, signs_in: bool) -> str:
    """A sentence of plain language, with a secret in place of each credential."""
    steps, found = read_sentence(sentence, {}), dict[str, str]()
    for step in find_all(Type, steps):
        if name := credential_name(step.target.phrase, signs_in=signs_in):
            found[step.text] = name
    # In what cannot be read, whatever looks like a value beside the word for one is taken as it.
    for pattern in _BESIDE if any(find_all(Goal, steps)) else ():
        for match in re.finditer(pattern, sentence):
            name = credential_name(match["kind"], signs_in=False) or "password"
            found[match["value"].strip("\"'`")] = name
    for value, name in found.items():
        if value and not PLACEHOLDER.search(value):
            draft.note(f'its value is now the secret "{name}", and was not copied.')
            written = rf"""(["'`]){re.escape(value)}\1|(?<![\w{{]){re.escape(value)}(?!\w)"""
            count = 1 if credential_name(value, signs_in=True) else 0
            sentence = re.sub(written, draft.secret(name), sentence, count=count)
    return sentence
