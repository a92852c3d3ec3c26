"""What a dataset is to be made of."""

import re
from typing import Literal

from msgspec import Struct

from netgent.errors import InputError
from netgent.features.columns import METADATA
from netgent.traces.catalog import Selection

RUN_LABELS = ("app", "workflow", "category", "version", "condition", "date")
QUALITY_LABELS = ("quality", "playback")
ROW_LABELS = ("state", "action", *QUALITY_LABELS)
SPLITS = {"run": "run", "day": "date", "version": "version", "condition": "condition"}
"""For each kind of split, the fact of a run that it goes by."""


class Recipe(Struct, frozen=True, kw_only=True):
    name: str = "default"
    selection: Selection = Selection()
    label: str = "workflow"
    """One of `RUN_LABELS` or `ROW_LABELS`, or a label that the runs were given."""
    rows: Literal["flows", "windows"] | None = None
    """By default windows for a label of media quality, and flows otherwise."""
    split: str = "run"
    test_share: float = 0.25
    hold_out: tuple[str, ...] = ()
    """The days, versions, conditions or run ids to test on, in place of a share."""
    keep: tuple[str, ...] = ()
    """Kinds of metadata that the model may see too."""
    mix_links: bool = False
    seed: int = 0

    @property
    def table(self) -> str:
        return self.rows or ("windows" if self.label in QUALITY_LABELS else "flows")

    def check(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,63}", self.name, re.ASCII):
            problem = "a name has up to 64 letters, digits, dots, dashes and underscores."
        elif self.table not in METADATA:
            problem = f'rows are flows or windows, not "{self.table}".'
        elif self.split not in SPLITS:
            problem = (
                f'cannot split by "{self.split}". Flows of one run resemble each other, so runs '
                f"stay whole: choose from {', '.join(SPLITS)}."
            )
        elif SPLITS[self.split] == self.label:
            problem = f"no held-out {self.label} would be learnt. Split by something else."
        elif not 0 < self.test_share < 1:
            problem = "the test share must be between 0 and 1, such as 0.25."
        elif self.label in QUALITY_LABELS and self.table != "windows":
            problem = f"{self.label} changes during a flow. Use windows as rows."
        elif not set(self.keep) <= METADATA[self.table].keys():
            problem = f"of {self.table}, these can be kept: {', '.join(METADATA[self.table])}."
        else:
            return
        raise InputError(f'Dataset "{self.name}": {problem}')
