"""A campaign file as written. Reading one is cheap, since Airflow does it at every parse."""

import glob
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from msgspec import Struct

from netgent.errors import InputError
from netgent.network.conditions import Condition, condition_from, parse_condition
from netgent.network.link import Payloads
from netgent.states.run import PaceName
from netgent.traces.manifest import Extra
from netgent.workflow.durations import LONGEST_RUN_S
from netgent.workflow.yaml_file import Node, did_you_mean, read_yaml

MOST_RUNS = 200_000
_LONGEST_RUN_H = LONGEST_RUN_S // 3600
DEFAULT = "default"
DEFAULT_POOLS = {
    **dict.fromkeys(("video-on-demand", "live-streaming", "conferencing"), "netgent_media"),
    DEFAULT: "netgent_browser",
}
YAML_SUFFIXES = (".yaml", ".yml")
_KEYS = (
    *("name", "schedule", "workflows", "params", "versions", "inputs", "conditions"),
    *("runs_per_cell", "refills", "batch_size", "seed", "pace", "timeout", "payloads", "keep"),
    *("pools", "queues", "max_parallel", "max_parallel_per_account", "dataset"),
)
_NAME = re.compile(r"\w[\w.-]{0,63}")


class Lane(Struct, frozen=True, order=True):
    """Where in Airflow a category's tasks run."""

    pool: str
    queue: str = ""
    """Empty for Airflow's default queue."""

    @property
    def name(self) -> str:
        return f"{self.pool}-{self.queue}" if self.queue else self.pool


class RunOptions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How every run of a campaign is made."""

    pace: PaceName | None = None
    timeout_s: float | None = None
    capture: bool = True
    payloads: Payloads = "encrypted"
    keep: tuple[Extra, ...] = ()
    headed: bool = False
    first_seed: int | None = None


class Campaign(Struct, frozen=True, kw_only=True):
    name: str
    workflows: tuple[Path, ...]
    schedule: str | None = None
    params: dict[str, str] = {}
    versions: dict[str, dict[str, dict[str, str]]] = {}
    """For each app and version label, the params that reach that version."""
    inputs: dict[str, Path] = {}
    conditions: tuple[Condition, ...] = (Condition(),)
    runs_per_cell: int = 1
    refills: int = 3
    batch_size: int | None = None
    seed: str = "0"
    options: RunOptions = RunOptions()
    pools: dict[str, str] = {}
    queues: dict[str, str] = {}
    max_parallel: dict[str, int] = {}
    max_parallel_per_account: int = 1
    dataset: dict[str, str] = {}
    """The `label` and `split` of the dataset that follows, where they are given."""
    places: dict[str, str] = {}
    """`file:line` for each key and each entry under one, such as `versions.my-app`."""

    def lane(self, category: str | None) -> Lane:
        return lane_of(category, self.pools, self.queues)

    @property
    def lanes(self) -> list[Lane]:
        return lanes_of(self.pools, self.queues)

    def error(self, key: str, message: str) -> InputError:
        return InputError(f"{self.places.get(key, self.name)}: {message}")


def lane_of(category: str | None, pools: Mapping[str, str], queues: Mapping[str, str]) -> Lane:
    pools = {DEFAULT: DEFAULT_POOLS[DEFAULT], **(pools or DEFAULT_POOLS)}
    key = category or DEFAULT
    return Lane(pools.get(key, pools[DEFAULT]), queues.get(key, queues.get(DEFAULT, "")))


def lanes_of(pools: Mapping[str, str], queues: Mapping[str, str]) -> list[Lane]:
    categories = (*(pools or DEFAULT_POOLS), *queues, DEFAULT)
    return sorted({lane_of(category, pools, queues) for category in categories})


def campaign_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in YAML_SUFFIXES)


def is_campaign(path: Path) -> bool:
    """Tells a campaign from a workflow, even if it has a misspelt key."""
    keys = {key.lower() for key in read_yaml(path).mapping()}
    of_campaigns = {"workflows", "runs_per_cell", "conditions", "schedule"}
    return keys.isdisjoint({"start", "states", "steps"}) and not keys.isdisjoint(of_campaigns)


def load_campaign(path: Path) -> Campaign:
    return read_campaign(read_yaml(path), path.stem, path.absolute().parent)


def read_campaign(root: Node, name: str, folder: Path) -> Campaign:
    """Inputs are looked for in `folder`, and workflows in `folder/../workflows` and `folder`."""
    fields = root.fields(_KEYS, required=("workflows",))

    def entries(key: str) -> dict[str, Node]:
        return fields[key].mapping() if key in fields else {}

    def count(key: str, most: int) -> int | None:
        return fields[key].count(most) if key in fields else None

    schedule = fields.get("schedule")
    nodes = fields | {
        f"{key}.{entry}": node
        for key in ("params", "versions", "inputs", "pools", "queues")
        for entry, node in entries(key).items()
    }
    return Campaign(
        name=_name(fields.get("name") or Node(root.path, root.line, name, "the file's name")),
        workflows=_workflows(fields["workflows"], (folder.parent / "workflows", folder)),
        schedule=schedule.text().strip() if schedule and schedule.value else None,
        params=_texts(entries("params")),
        versions={app: _versions(node) for app, node in entries("versions").items()},
        inputs={workflow: folder / node.text() for workflow, node in entries("inputs").items()},
        conditions=_conditions(fields["conditions"]) if "conditions" in fields else (Condition(),),
        runs_per_cell=count("runs_per_cell", MOST_RUNS) or 1,
        refills=_refills(fields.get("refills")),
        batch_size=count("batch_size", MOST_RUNS),
        seed=fields["seed"].text() if "seed" in fields else "0",
        options=RunOptions(
            pace=_one_of(fields["pace"], PaceName) if "pace" in fields else None,
            payloads=_one_of(kept, Payloads) if (kept := fields.get("payloads")) else "encrypted",
            keep=tuple(_one_of(n, Extra) for n in fields["keep"].items())
            if "keep" in fields
            else (),
            timeout_s=fields["timeout"].seconds(_LONGEST_RUN_H) if "timeout" in fields else None,
        ),
        pools={key.lower(): _name(node) for key, node in entries("pools").items()},
        queues={key.lower(): _name(node) for key, node in entries("queues").items()},
        max_parallel=_caps(fields["max_parallel"]) if "max_parallel" in fields else {},
        max_parallel_per_account=count("max_parallel_per_account", 1000) or 1,
        dataset=_dataset(fields["dataset"]) if "dataset" in fields else {},
        places={key: f"{node.path}:{node.line}" for key, node in nodes.items()},
    )


def _name(node: Node) -> str:
    if not _NAME.fullmatch(text := node.text().strip()):
        raise node.error(
            f'"{text}" cannot be {node.name}: Airflow takes up to 64 letters, digits, dots, '
            "dashes and underscores."
        )
    return text


def _texts(entries: Mapping[str, Node]) -> dict[str, str]:
    return {name: node.text() for name, node in entries.items()}


def _workflows(node: Node, folders: tuple[Path, ...]) -> tuple[Path, ...]:
    if not node.items():
        raise node.error("`workflows` is empty. Name at least one, such as video-on-demand/*")
    return tuple(dict.fromkeys(path for item in node.items() for path in _matches(item, folders)))


def _matches(node: Node, folders: tuple[Path, ...]) -> list[Path]:
    written = node.text().strip().replace("\\", "/").rstrip("/")
    for folder in folders:
        # A file, with or without its suffix; a category; or a workflow of any category.
        for pattern in (written, f"{written}.y*ml", f"{written}/*", f"*/{written}.y*ml"):
            names = glob.glob(pattern, root_dir=folder)  # noqa: PTH207 (it may be absolute)
            paths = [folder / name for name in sorted(names) if name.endswith(YAML_SUFFIXES)]
            if paths:
                return [path.resolve() for path in paths]
    known = [f"{path.parent.name}/{path.stem}" for path in sorted(folders[0].glob("*/*.y*ml"))]
    where = " or ".join(map(str, folders))
    raise node.error(f'no workflow in {where} matches "{written}". {did_you_mean(written, known)}')


def _versions(node: Node) -> dict[str, dict[str, str]]:
    if not node.mapping():
        raise node.error(f'{node.name} has no versions. Write one as "2.0": {{base_url: ...}}')
    return {label: _texts(params.mapping()) for label, params in node.mapping().items()}


def _conditions(node: Node) -> tuple[Condition, ...]:
    if isinstance(node.value, dict):
        conditions = [_condition(entry, name) for name, entry in node.value.items()]
    else:
        conditions = [_condition(entry, None) for entry in node.items()]
    if len({condition.name for condition in conditions}) < len(conditions):
        raise node.error("two conditions have the same name. Keep one.")
    return tuple(conditions) or (Condition(),)


def _condition(node: Node, name: str | None) -> Condition:
    written = node.text() if name is None or isinstance(node.value, str) else None
    settings = _texts(node.mapping()) if written is None else {}
    try:
        if written is None:
            return condition_from(name or "", settings)
        return parse_condition(written if name is None else f"{written},name={name}")
    except InputError as error:
        raise node.error(str(error)) from None


def _dataset(node: Node) -> dict[str, str]:
    return _texts(node.fields(("label", "split")))


def _refills(node: Node | None) -> int:
    if node is None:
        return 3
    return 0 if node.text() == "0" else node.count(20)


def _one_of(node: Node, literal: Any) -> Any:
    if (word := node.text().lower()) not in (choices := get_args(literal)):
        raise node.error(f'{node.name} should be {" or ".join(choices)}, not "{node.text()}".')
    return word


def _caps(node: Node) -> dict[str, int]:
    by_app = node.value if isinstance(node.value, dict) else {DEFAULT: node}
    return {app: cap.count(1000) for app, cap in by_app.items()}
