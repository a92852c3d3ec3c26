"""The rate, delay and loss of a run's link, and how users write them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import Struct, structs

from netgent.errors import InputError

PRESETS = {
    "unshaped": "",
    "fibre": "down=100Mbit,up=50Mbit,rtt=8ms",
    "cable": "down=25Mbit,up=5Mbit,rtt=24ms",
    "dsl": "down=8Mbit,up=1Mbit,rtt=40ms",
    "4g": "down=12Mbit,up=4Mbit,rtt=70ms,jitter=8ms,loss=0.1%",
    "3g": "down=1.6Mbit,up=768kbit,rtt=200ms,jitter=20ms,loss=0.5%",
    "satellite": "down=15Mbit,up=2Mbit,rtt=600ms,loss=0.3%",
}


class Shape(Struct, frozen=True):
    """What the link does to packets. Rates count whole Ethernet frames; None is no limit."""

    down_bps: float | None = None
    up_bps: float | None = None
    rtt_ms: float = 0.0
    jitter_ms: float = 0.0
    """The standard deviation of the round trip. Packets keep their order."""
    loss: float = 0.0
    """The chance that a packet is lost, in each direction."""
    queue_ms: float | None = None
    queue_packets: float | None = None


class Step(Shape, frozen=True):
    at_s: float = 0.0
    """When this shape takes over, counted from the link's first packet."""


class Condition(Shape, frozen=True):
    name: str = "unshaped"
    schedule: tuple[Step, ...] = ()
    namespace: str | None = None
    """A network namespace that the user's own emulator made, used in place of our link."""
    cross: str | None = None
    """The name of a command whose traffic shares the link, and is not captured."""

    @property
    def steps(self) -> tuple[Step, ...]:
        """Every shape in turn; none if the link leaves packets alone."""
        first = Step(**{name: getattr(self, name) for name in Shape.__struct_fields__})
        return (first, *self.schedule) if self.schedule or first != Step() else ()


_RATES = {
    prefix + unit: scale
    for prefix, scale in {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9}.items()
    for unit in ("bit", "bps", "bit/s", "b/s")
}
_TIMES_MS = {"ms": 1.0, "s": 1e3, "min": 6e4}
# For each setting: an example, and for each of its units the field that it sets and the scale.
_SETTINGS: dict[str, tuple[str, dict[str, tuple[str, float]]]] = {
    "down": ("8Mbit", {unit: ("down_bps", scale) for unit, scale in _RATES.items()}),
    "up": ("1Mbit", {unit: ("up_bps", scale) for unit, scale in _RATES.items()}),
    "rtt": ("40ms", {unit: ("rtt_ms", scale) for unit, scale in _TIMES_MS.items()}),
    "jitter": ("5ms", {unit: ("jitter_ms", scale) for unit, scale in _TIMES_MS.items()}),
    "loss": ("0.5%", {"%": ("loss", 0.01)}),
    "queue": (
        "100ms or 50packets",
        {unit: ("queue_ms", scale) for unit, scale in _TIMES_MS.items()}
        | dict.fromkeys(("p", "packets"), ("queue_packets", 1.0)),
    ),
}
_QUANTITY = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?|\.[0-9]+)\s*([A-Za-z/%]*)")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def parse_condition(text: str) -> Condition:
    """Reads `down=8Mbit,rtt=40ms`, a preset such as `dsl`, or `dsl,down@30s=1Mbit`."""
    fields = _split(text)
    if not fields:
        raise InputError(f"The condition is empty. Write a preset ({', '.join(PRESETS)}).")
    return _build(text, fields)


def condition_from(name: str, fields: Mapping[str, str]) -> Condition:
    """Reads one entry of a campaign's `conditions:`."""
    return _build(name, {**fields, "name": name})


def _split(text: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for part in filter(None, map(str.strip, text.split(","))):
        key, value = map(str.strip, part.split("=", 1)) if "=" in part else ("preset", part)
        if key in fields:
            raise InputError(f'Condition "{text}": "{key}" is given twice. Keep one.')
        fields[key] = value
    return fields


def _build(where: str, fields: Mapping[str, str]) -> Condition:
    lowered = {key.strip().lower(): str(value).strip() for key, value in fields.items()}
    try:
        if len(lowered) < len(fields):
            raise ValueError("a setting is given twice. Keep one.")
        return _read(lowered)
    except ValueError as error:
        raise InputError(f'Condition "{where}": {error}') from None


def _read(fields: dict[str, str]) -> Condition:
    name, preset = fields.pop("name", None), fields.pop("preset", None)
    if name is not None and not _NAME.fullmatch(name):
        raise ValueError("a name may have up to 64 letters, digits, dots, dashes and underscores.")
    if (namespace := fields.pop("namespace", None)) is not None:
        if fields or preset or not _NAME.fullmatch(namespace):
            raise ValueError("namespace takes a name from `ip netns list`, and no other setting.")
        return Condition(name=name or f"namespace-{namespace}", namespace=namespace)
    if preset is not None and preset.lower() not in PRESETS:
        raise ValueError(
            f'"{preset}" is no preset. Choose from {", ".join(PRESETS)}, '
            "or write settings such as down=8Mbit,up=1Mbit,rtt=40ms,loss=0.5%."
        )
    cross = fields.pop("cross", None)
    first, *later = _steps(_split(PRESETS[preset.lower()] if preset else "") | fields)
    if cross is not None and not _NAME.fullmatch(cross):
        raise ValueError("cross takes a name. Put its command in NETGENT_CROSS_<NAME>.")
    if cross and not (first.down_bps or first.up_bps):
        raise ValueError("cross traffic needs a bottleneck to share. Add down or up.")
    if name is None:
        name = preset.lower() if preset and not fields else _describe([first, *later])
        name += f"_cross-{cross}" if cross else ""
    shape = {field: getattr(first, field) for field in Shape.__struct_fields__}
    return Condition(**shape, name=name, schedule=tuple(later), cross=cross)


def _steps(fields: Mapping[str, str]) -> list[Step]:
    changes: dict[float, dict[str, Any]] = {0.0: {}}
    for key, value in fields.items():
        setting, timed, moment = key.partition("@")
        at_s = 0.0
        if timed:
            number, unit = _quantity(moment)
            if unit not in _TIMES_MS:
                raise ValueError(f'"{key}" needs a time after the @, as in {setting}@30s.')
            at_s = number * _TIMES_MS[unit] / 1e3
        change, known = _setting(setting, value), changes.setdefault(at_s, {})
        if change.keys() & known.keys():
            raise ValueError(f'"{setting}" is given twice for the same moment. Keep one.')
        known.update(change)
    steps = [Step()]
    for at_s in sorted(changes):
        steps.append(_checked(structs.replace(steps[-1], at_s=at_s, **changes[at_s])))
    return steps[1:]


def _quantity(text: str) -> tuple[float, str | None]:
    match = _QUANTITY.fullmatch(text.strip())
    if not match or re.fullmatch(r"[kKMG]?B(ps|/s)", match[2]):  # A capital B would mean bytes.
        return 0.0, None
    return float(match[1]), match[2].lower()


def _setting(setting: str, value: str) -> dict[str, float | None]:
    if setting not in _SETTINGS:
        close = ["rtt"] if setting in ("delay", "latency") else []
        close = close or get_close_matches(setting, _SETTINGS)
        hint = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(_SETTINGS)}."
        raise ValueError(f'"{setting}" is no setting. {hint}')
    example, units = _SETTINGS[setting]
    number, unit = _quantity(value)
    if number == 0 and unit == "":
        unit = next(iter(units))
    if unit not in units:
        raise ValueError(f'cannot read "{value}" as {setting}. Give a unit, as in {example}.')
    field, scale = units[unit]
    return dict.fromkeys(other for other, _ in units.values()) | {field: round(number * scale, 9)}


def _checked(step: Step) -> Step:
    rates = [rate for rate in (step.down_bps, step.up_bps) if rate is not None]
    queues = [size for size in (step.queue_ms, step.queue_packets) if size is not None]
    rules = {
        "a rate must be from 8kbit to 1Gbit. Leave it out for no limit.": all(
            8e3 <= rate <= 1e9 for rate in rates
        ),
        "loss cannot be over 100%.": step.loss <= 1,
        "rtt cannot be over 10s.": step.rtt_ms <= 1e4,
        "jitter can be at most a third of rtt. Raise rtt.": 3 * step.jitter_ms <= step.rtt_ms,
        "a queue forms only behind a rate. Add down or up.": bool(rates) or not queues,
        "a queue must be at least 1ms or 1 packet.": min(queues, default=1) >= 1,
    }
    for problem, holds in rules.items():
        if not holds:
            raise ValueError(problem)
    return step


def _describe(steps: list[Step]) -> str:
    """A name that is the same however the condition was spelled."""
    words = {
        "down_bps": ("down{:.12g}Mbit", 1e-6),
        "up_bps": ("up{:.12g}Mbit", 1e-6),
        "rtt_ms": ("rtt{:.12g}ms", 1),
        "jitter_ms": ("jitter{:.12g}ms", 1),
        "loss": ("loss{:.12g}pct", 100),
        "queue_ms": ("queue{:.12g}ms", 1),
        "queue_packets": ("queue{:.12g}p", 1),
    }
    parts = []
    for before, step in zip([Step(), *steps], steps, strict=False):
        parts += [f"at{step.at_s:.12g}s"] if step.at_s else []
        for field, (word, scale) in words.items():
            value = getattr(step, field)
            if value is not None and value != getattr(before, field):
                parts.append(word.format(value * scale))
    return "_".join(parts) or "unshaped"
