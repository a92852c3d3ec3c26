"""The options that choose traces."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

import click

_NAMES = ("app", "workflow", "category", "version", "condition")
_DAY = click.DateTime(["%Y-%m-%d"])


def selecting(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them on as one argument, `selection`."""

    @wraps(function)
    def command(
        campaign: str | None,
        link: str | None,
        since: datetime | None,
        until: datetime | None,
        **options: Any,
    ) -> None:
        from netgent.traces.catalog import Selection

        selection = Selection(
            **{name: options.pop(name) for name in _NAMES},
            link=link,
            since=since.date().isoformat() if since else None,
            until=until.date().isoformat() if until else None,
            labels={"campaign": campaign} if campaign else {},
        )
        function(selection=selection, **options)

    options = [
        *(
            click.option(f"--{n}", multiple=True, help=f"Only this {n}. Repeatable.")
            for n in _NAMES
        ),
        click.option("--campaign", help="Only this campaign's runs."),
        click.option("--link", type=click.Choice(["kernel", "rootless", "namespace"])),
        click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day, in UTC."),
        click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day, in UTC."),
    ]
    selected: Callable[..., None] = command
    for option in reversed(options):
        selected = option(selected)
    return selected
