"""What stands in quotes is the user's own text, and no tidying of a sentence may touch it."""

import re
from collections.abc import Callable

QUOTED = r"""(?<!\w)(?:"[^"]*"|`[^`]*`|'.{0,300}?'(?!\w))"""


def outside_quotes(pattern: str, new: str | Callable[[re.Match[str]], str], text: str) -> str:
    """Like `re.sub`, with the pattern's groups numbered as they are written."""

    def replaced(found: re.Match[str]) -> str:
        if found["quoted"]:
            return found[0]
        return found.expand(new) if isinstance(new, str) else new(found)

    return re.sub(rf"(?!{QUOTED})(?:{pattern})|(?P<quoted>{QUOTED})", replaced, text)
