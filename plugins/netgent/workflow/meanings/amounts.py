"""Turns numbers, times and shares into amounts."""

import re
from typing import Any

from msgspec.structs import replace

from netgent.workflow.meanings.building import Builder, Part, meant, role
from netgent.workflow.parser import MisfitError, UnreadableError
from netgent.workflow.steps import Amount
from netgent.workflow.tokens import Token


def _amount(meaning: str) -> Amount:
    """The lexicon writes a range as `3-5`."""
    least, _, most = meaning.partition("-")
    return Amount(float(least), most=float(most) if most else None)


class Amounts(Builder):
    def number(self, parts: list[Token]) -> Amount:
        if "{{" in parts[0]:
            if not parts[0].startswith("{{"):
                raise MisfitError
            return Amount(1, str(parts[0]))
        values = [float(part.meaning or part.replace(",", "")) for part in parts]
        if values[1:] and not (values[0] in range(20, 100, 10) and 1 <= values[1] <= 9):
            raise MisfitError
        return Amount(sum(values))

    def count(self, parts: list[Amount]) -> Amount:
        if parts[0].value < 1 or parts[0].value % 1:
            raise UnreadableError
        return parts[0]

    def duration(self, parts: list[Any]) -> Part:
        pairs = list(zip(parts[::2], parts[1::2], strict=False))
        amounts = [replace(n, value=n.value * float(unit.meaning)) for n, unit in pairs]
        if role("and_a_half", parts):
            amounts.append(Amount(float(pairs[-1][1].meaning) / 2))
        if any(a.value < 0 or (a.times != "1" and len(amounts) > 1) for a in amounts):
            raise UnreadableError
        if pairs[1:] and float(pairs[0][1].meaning) <= float(pairs[1][1].meaning):
            raise MisfitError
        return Part("seconds", Amount(sum(amount.value for amount in amounts), amounts[0].times))

    def restated(self, parts: list[Any]) -> Part:
        """ "2 minutes (120 seconds)"."""
        if (said := self.duration(parts[:2])) != self.duration(parts[2:]):
            raise UnreadableError
        return said

    def minutes_and(self, parts: list[Any]) -> Part:
        """ "1 min 30"."""
        minutes, unit, seconds = parts
        if unit.meaning != "60" or minutes.times != "1" or not re.fullmatch(r"[0-5]\d", seconds):
            raise MisfitError
        return Part("seconds", Amount(60 * minutes.value + int(seconds)))

    def seconds(self, parts: list[Amount]) -> Part:
        if self.written.lower() in ("a", "an", "one") or parts[0].value <= 0:
            raise MisfitError
        return Part("seconds", parts[0])

    def span(self, parts: list[Token]) -> Part:
        return Part("seconds", _amount(parts[0].meaning))

    def between(self, parts: list[Any]) -> Part:
        least, most = (part for part in parts if isinstance(part, Amount))
        units = [float(part.meaning) for part in parts if isinstance(part, Token)]
        if not re.search(r"(?i)between | to | or |\d ?- ?\d", self.written):
            raise MisfitError
        low_s, high_s = least.value * units[0], most.value * units[-1]
        if not 0 <= low_s < high_s or {least.times, most.times} != {"1"}:
            raise UnreadableError
        return Part("seconds", Amount(low_s, most=high_s))

    def share(self, parts: list[Any]) -> Part:
        if isinstance(parts[0], Amount):
            amount = replace(parts[0], value=parts[0].value / 100)
        elif parts[0].type == "RATIO":
            above, below = re.findall(r"\d+", parts[0])
            amount = Amount(int(above) / int(below))
        else:
            amount = _amount(meant("share", parts))
        if not 0 <= amount.value <= 1:
            raise UnreadableError
        return Part("fraction", amount)

    def nth_unit(self, parts: list[Any]) -> Part:
        return self.duration(parts[::-1])

    def counted_unit(self, parts: list[Token]) -> Part:
        return self.duration([Amount(int(re.sub(r"\D", "", parts[0]))), parts[1]])

    def before_the_end(self, parts: list[Part]) -> Part:
        return Part("position", (Part("from_end", parts[0].value), True))

    def plain(self, parts: list[Token]) -> Part:
        return Part("value", self.number(parts))

    def position(self, parts: list[Any]) -> Part:
        where = parts[0]
        if isinstance(where, Token):
            units = reversed(where.split(":"))
            where = Part("seconds", Amount(sum(int(n) * 60.0**i for i, n in enumerate(units))))
        if where.role == "value" and re.search("(?i)way|length|duration", role("mark", parts, "")):
            where = Part("fraction", where.value)
        # "30 seconds" alone may be how far to go; "0:30" and "30 seconds in" are places.
        sure = where.role != "seconds" or where is not parts[0] or bool(role("mark", parts))
        return Part("position", (where, sure))
