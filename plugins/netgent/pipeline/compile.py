"""Workflow to NFA."""

from pathlib import Path

from netgent.workflow.compiler import Compiled, compile_rules
from netgent.workflow.file import load_workflow


def compile_workflow(path: Path | str) -> Compiled:
    return compile_rules(load_workflow(Path(path)))
