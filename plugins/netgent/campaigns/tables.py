"""A campaign's summary as plain text, for terminals and logs."""

import io
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table

from netgent.campaigns.summary import Summary


def summary_text(summary: Summary) -> str:
    cells = [
        (cell.workflow, cell.version, cell.condition, f"{cell.valid} of {cell.wanted}", cell.new)
        for cell in summary.cells
    ]
    changes = [
        (each.workflow, each.version, ", ".join(each.synthesized), ", ".join(each.repaired))
        for each in summary.changes
        if each.synthesized or each.repaired
    ]
    text = _table(("Workflow", "Version", "Condition", "Valid", "New"), cells)
    if changes:
        text += "\n" + _table(("Workflow", "Version", "States made", "States made again"), changes)
    return text


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    text = io.StringIO()
    Console(file=text, width=120, markup=False, emoji=False, color_system=None).print(table)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())
