"""What a stored dataset and a stored model say of themselves."""

from msgspec import Struct

from netgent.datasets.recipe import Recipe

FORMAT = 1
DATASET, MODEL = "dataset.json", "model.json"


class Source(Struct, frozen=True):
    key: str
    split: str
    files: dict[str, str]
    """The SHA-256 of each of the trace's files."""


class ClassCount(Struct, frozen=True):
    name: str
    train_rows: int
    test_rows: int
    train_runs: int
    test_runs: int


class Audit(Struct, frozen=True, kw_only=True):
    """Scores are balanced accuracies on the test rows."""

    classes: tuple[ClassCount, ...]
    chance: float
    compared_rows: int
    """The test rows with enough packets that an equal training row is no coincidence."""
    duplicate_rows: int
    metadata_scores: dict[str, float]
    best_input: str
    best_input_score: float
    leaks: tuple[str, ...]
    """Reasons not to believe a score on this dataset."""
    notes: tuple[str, ...]


class Dataset(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    version: str
    """A hash of the recipe and the sources."""
    recipe: Recipe
    netgent_version: str
    inputs: tuple[str, ...]
    link_kinds: tuple[str, ...]
    facts: dict[str, tuple[str, ...]]
    """The apps, workflows, versions, conditions and dates of the sources."""
    left_out: dict[str, int]
    audit: Audit
    files: dict[str, str]
    sources: tuple[Source, ...]


class ClassScore(Struct, frozen=True):
    name: str
    precision: float
    recall: float
    f1: float
    rows: int


class GroupScore(Struct, frozen=True):
    """The test rows of one version or condition."""

    name: str
    rows: int
    accuracy: float
    majority_accuracy: float
    unseen_accuracy: float | None
    """That of a model trained on the other versions or conditions alone."""


class Scores(Struct, frozen=True, kw_only=True):
    accuracy: float
    majority_accuracy: float
    """That of always answering the commonest training class."""
    balanced_accuracy: float
    shuffled_balanced_accuracy: float
    """That of the same model trained on shuffled labels, which should be near chance."""
    macro_f1: float
    classes: tuple[ClassScore, ...]
    confusion: tuple[tuple[int, ...], ...]
    """A row for each true class, and a column for each answer."""
    groups: dict[str, tuple[GroupScore, ...]]


class Model(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    dataset: str
    """The dataset's URI."""
    recipe: Recipe
    seed: int
    sklearn_version: str
    scores: Scores
    audit: Audit
    files: dict[str, str]
