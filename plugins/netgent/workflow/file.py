"""A workflow file as written: its keys checked, its sentences still unread."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from netgent.workflow.prose import split_sentences, straighten
from netgent.workflow.values import PLACEHOLDER, digest, fill
from netgent.workflow.yaml_file import Node, did_you_mean, read_yaml

MOST_STATES = 500
MOST_SENTENCES = 2000
MOST_VISITS = 100_000
MOST_PARTICIPANTS = 16
SCHEMA = json.loads(Path(__file__).with_name("workflow.schema.json").read_bytes())
_KEYS = SCHEMA["properties"]
_RULE_KEYS = _KEYS["states"]["items"]["properties"]
_BROWSER_KEYS = _KEYS["browser"]["properties"]
_SIDES = ("width", "height")


class BrowserSettings(Struct, frozen=True, omit_defaults=True):
    executable: str | None = None
    headed: bool = False
    locale: str = "en-US"
    viewport: tuple[int, int] = (1280, 720)


class Setting(Struct, frozen=True, kw_only=True):
    """All that a workflow says besides its rules."""

    name: str
    app: str
    category: str | None = None
    start: str
    params: dict[str, str | None] = {}
    """Each parameter's default; None if every call must set it."""
    secrets: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    patience_s: float = 15.0
    browser: BrowserSettings = BrowserSettings()
    participants: tuple[dict[str, str], ...] = ({},)
    """The parameters of each browser that takes part in a run."""


class Sentence(Struct, frozen=True):
    text: str
    line: int


class WrittenRule(Struct, frozen=True, kw_only=True):
    name: str
    line: int
    when: tuple[Sentence, ...] = ()
    do: tuple[Sentence, ...] = ()
    expect: tuple[Sentence, ...] = ()
    interrupt: bool = False
    end: bool = False
    fail: str | None = None
    next: tuple[Sentence, ...] | None = None
    max_visits: int = 1


class Workflow(Struct, frozen=True, kw_only=True):
    path: Path
    setting: Setting
    rules: tuple[WrittenRule, ...] = ()
    steps: tuple[Sentence, ...] = ()
    expect: tuple[Sentence, ...] = ()

    @property
    def content_key(self) -> str:
        """Changes with what the workflow does, not with its layout or its parameters' values."""

        def said(sentences: tuple[Sentence, ...] | None) -> object:
            return sentences and [sentence.text for sentence in sentences]

        rules = [
            (r.name, r.interrupt, r.end, r.fail, r.max_visits, *map(said, (r.when, r.do, r.expect)))
            for r in self.rules
        ]
        follows = [said(rule.next) for rule in self.rules]
        names = (self.setting.app, self.setting.secrets)
        return digest([names, rules, follows, said(self.steps), said(self.expect)])[:32]


def load_workflow(path: Path) -> Workflow:
    root = read_yaml(path)
    fields = root.fields(_KEYS, required=("start",))
    if ("states" in fields) == ("steps" in fields):
        raise root.error("a workflow needs either `states:` or `steps:`. Write exactly one.")
    setting = _setting(path, fields)
    if "participants" in fields:
        party = _participants(fields["participants"], setting)
        own = {name: None for each in party for name in each}
        setting = replace(setting, participants=party, params=own | setting.params)
    reader = _SentenceReader(setting)
    reader.check(fields["start"], setting.start)
    if any(name in setting.secrets for name in PLACEHOLDER.findall(setting.start)):
        raise fields["start"].error("a secret in a URL would be logged. Type it into a field.")
    body = fields.get("states") or fields["steps"]
    if not body.items():
        raise body.error(f"{body.name} is empty. Say what to do, such as: Click Sign in.")
    if "steps" in fields:
        steps, expect = reader.read(body), reader.read(fields.get("expect"))
        return Workflow(path=path, setting=setting, steps=steps, expect=expect)
    if "expect" in fields:
        raise fields["expect"].error("`expect:` belongs inside a state. Indent it under one.")
    if len(body.items()) > MOST_STATES:
        raise body.error(f"there are more than {MOST_STATES} states. Split the workflow.")
    rules = tuple(_rule(node, n, reader) for n, node in enumerate(body.items(), 1))
    return Workflow(path=path, setting=setting, rules=rules)


def _setting(path: Path, fields: dict[str, Node]) -> Setting:
    def text(key: str) -> str | None:
        return straighten(fields[key].text()).strip() if key in fields else None

    def items(key: str) -> list[Node]:
        return fields[key].items() if key in fields else []

    given = fields["params"].mapping() if "params" in fields else {}
    params = {name: None if node.value is None else node.text() for name, node in given.items()}
    secrets = {name.strip(): node for node in items("secrets") for name in node.text().split(",")}
    for name, node in (given | secrets).items():
        if not re.fullmatch(r"[\w-]+", name) or name == "run_id":
            raise node.error(f'"{name}" cannot name a parameter. Use letters, digits and _.')
        if name in params and name in secrets:
            raise node.error(f'"{name}" is a secret, so it has no value here. Drop it from params.')
    start = text("start") or ""
    example = fill(start, {name: value for name, value in params.items() if value})
    if not example.startswith("{{") and not is_web_address(example):
        raise fields["start"].error(f'"{example}" is no web address. Begin it with https://')
    return Setting(
        name=text("name") or path.stem,
        app=text("app") or path.stem,
        category=text("category"),
        start=start,
        params=params,
        secrets=tuple(secrets),
        origins=tuple(_origin(node) for node in items("origins")),
        patience_s=fields["patience"].seconds(most_hours=1) if "patience" in fields else 15.0,
        browser=_browser(fields["browser"]) if "browser" in fields else BrowserSettings(),
    )


def _participants(node: Node, setting: Setting) -> tuple[dict[str, str], ...]:
    if not isinstance(node.value, list):
        return ({},) * node.count(MOST_PARTICIPANTS)
    if not 0 < len(node.value) <= MOST_PARTICIPANTS:
        raise node.error(f"a run has from 1 to {MOST_PARTICIPANTS} participants.")
    for item in node.value:
        for name, value in item.mapping().items():
            if name in setting.secrets or name == "run_id" or not re.fullmatch(r"[\w-]+", name):
                raise value.error(f'"{name}" cannot be set here. Give each one parameters.')
    return tuple({name: v.text() for name, v in item.mapping().items()} for item in node.value)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return "{{" in url


def _origin(node: Node) -> str:
    origin = straighten(node.text())
    if not origin.startswith("{{") and not is_web_address(origin):
        raise node.error(f'"{origin}" is no origin. Write it as https://accounts.example.org')
    return origin


def _browser(node: Node) -> BrowserSettings:
    fields, usual = node.fields(_BROWSER_KEYS), BrowserSettings()
    viewport = usual.viewport
    if size := fields.get("viewport"):
        named = isinstance(size.value, dict) and size.fields(_SIDES, required=_SIDES)
        parts = [named[side] for side in _SIDES] if named else size.items()
        sides = [int(n[:9]) for part in parts for n in re.findall(r"\d+", part.text())]
        if len(sides) != 2 or not all(200 <= side <= 8000 for side in sides):
            raise size.error("`viewport` should be like 1280x720, with sides from 200 to 8000.")
        viewport = (sides[0], sides[1])
    locale = fields["locale"].text().replace("_", "-") if "locale" in fields else usual.locale
    if not re.fullmatch(r"[A-Za-z]{2,3}(-\w{2,8})*", locale):
        raise fields["locale"].error(f'"{locale}" is no locale. Write it as en-GB.')
    return BrowserSettings(
        executable=fields["executable"].text() if "executable" in fields else None,
        headed="headed" in fields and fields["headed"].flag(),
        locale=locale,
        viewport=viewport,
    )


class _SentenceReader:
    def __init__(self, setting: Setting) -> None:
        self._known = (*setting.params, *setting.secrets, "run_id")
        self._count = 0

    def check(self, node: Node, text: str) -> None:
        for name in PLACEHOLDER.findall(text):
            if name not in self._known:
                raise node.error(
                    f'unknown parameter "{name}". {did_you_mean(name, self._known)} '
                    "Or add it to `params:` or `secrets:`."
                )
        if "{{" in PLACEHOLDER.sub("", text):
            raise node.error("a parameter is written as {{name}}, with two braces on each side.")

    def read(self, node: Node | None) -> tuple[Sentence, ...]:
        sentences = []
        for item in node.items() if node else ():
            self.check(item, straighten(item.text()))
            sentences += [Sentence(text, item.line) for text in split_sentences(item.text())]
            if self._count + len(sentences) > MOST_SENTENCES:
                raise item.error(f"there are over {MOST_SENTENCES} sentences. Split the workflow.")
        self._count += len(sentences)
        return tuple(sentences)


def _rule(node: Node, number: int, reader: _SentenceReader) -> WrittenRule:
    if not isinstance(node.value, dict):
        raise node.error("a state needs `when:` and `do:`. For plain sentences, use `steps:`.")
    fields = node.fields(_RULE_KEYS)
    if not (when := reader.read(fields.get("when"))):
        raise node.error("this state has no `when:`. Say what the page shows when it holds.")
    flags = {key: key in fields and fields[key].flag() for key in ("interrupt", "end")}
    fail = fields["fail"].text() if "fail" in fields else None
    if fail and fail.lower() in ("true", "yes", "false", "no"):
        fail = "a state that is marked to fail" if fields["fail"].flag() else None
    if (fail and flags["end"]) or (flags["interrupt"] and flags["end"]):
        raise fields["end"].error("an end state cannot also fail or interrupt. Keep one key.")
    successors = fields["next"].items() if "next" in fields else []
    return WrittenRule(
        name=straighten(fields["name"].text()).strip() if "name" in fields else f"State {number}",
        line=node.line,
        when=when,
        do=reader.read(fields.get("do")),
        expect=reader.read(fields.get("expect")),
        fail=fail,
        next=tuple(Sentence(straighten(n.text()), n.line) for n in successors) or None,
        max_visits=fields["max_visits"].count(MOST_VISITS) if "max_visits" in fields else 1,
        **flags,
    )
