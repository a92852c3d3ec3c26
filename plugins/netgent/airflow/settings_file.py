"""Reads `airflow_settings.yaml`, the Astro CLI's format, which plain Airflow does not."""

import json
from pathlib import Path

from msgspec import Struct

from netgent.workflow.yaml_file import Node, read_yaml

_CONNECTION_KEYS = tuple(
    f"conn_{name}"
    for name in ("id", "type", "host", "schema", "login", "password", "port", "extra", "uri")
)


class Pool(Struct, frozen=True):
    name: str
    slots: int
    description: str = ""


class AirflowSettings(Struct, frozen=True):
    pools: tuple[Pool, ...] = ()
    connections: dict[str, dict[str, str | int]] = {}
    """By id: the arguments of Airflow's `Connection`."""
    variables: dict[str, str] = {}


def load_airflow_settings(path: Path) -> AirflowSettings:
    root = read_yaml(path).fields(["airflow"], required=["airflow"])
    sections = root["airflow"].fields(["pools", "connections", "variables"])

    def entries(section: str, known: tuple[str, ...], required: int) -> list[dict[str, Node]]:
        """Astro's template has entries that are empty but for an example extra."""
        nodes = sections[section].items() if section in sections else []
        found = []
        for node in nodes:
            given = {key: each for key, each in node.fields(known).items() if each.value}
            if given.keys() - {"conn_extra"}:
                if missing := [key for key in known[:required] if key not in given]:
                    raise node.error(f"`{missing[0]}:` is missing from this entry. Add it.")
                found.append(given)
        return found

    pools = entries("pools", ("pool_name", "pool_slot", "pool_description"), 2)
    variables = entries("variables", ("variable_name", "variable_value"), 2)
    return AirflowSettings(
        tuple(map(_pool, pools)),
        dict(map(_connection, entries("connections", _CONNECTION_KEYS, 1))),
        {each["variable_name"].text(): each["variable_value"].text() for each in variables},
    )


def _pool(fields: dict[str, Node]) -> Pool:
    description = fields["pool_description"].text() if "pool_description" in fields else ""
    return Pool(fields["pool_name"].text(), fields["pool_slot"].count(100_000), description)


def _connection(fields: dict[str, Node]) -> tuple[str, dict[str, str | int]]:
    name = fields.pop("conn_id")
    if "conn_uri" in fields:
        return name.text(), {"uri": _secret(fields["conn_uri"])}
    arguments: dict[str, str | int] = {"conn_type": "generic"}
    for key, node in fields.items():
        if key == "conn_port":
            arguments["port"] = node.count(65535)
        elif key == "conn_extra":
            arguments["extra"] = _extra(node)
        else:
            arguments[key if key == "conn_type" else key.removeprefix("conn_")] = _secret(node)
    return name.text(), arguments


def _secret(node: Node) -> str:
    """As `Node.text`, whose error would quote the value."""
    if node.comment[1:2] not in ("", " "):
        raise node.error(f"YAML drops the end of {node.name} as a comment. Put it in quotes.")
    return node.text()


def _extra(node: Node) -> str:
    if isinstance(node.value, dict):
        return json.dumps({key: _secret(value) for key, value in node.value.items()})
    try:
        return json.dumps(dict(json.loads(_secret(node))))
    except (ValueError, TypeError):
        raise node.error("`conn_extra` should be `key: value` lines, or a JSON object.") from None
