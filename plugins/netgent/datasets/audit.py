"""Looks for ways in which a model could score well without learning from the traffic."""

from collections.abc import Iterator

import polars as pl
from sklearn.tree import DecisionTreeClassifier

from netgent.datasets.documents import Audit, ClassCount
from netgent.datasets.learning import MOST_ROWS, balanced_accuracy, fit, predict
from netgent.datasets.parts import Parts, matrix
from netgent.datasets.recipe import Recipe
from netgent.features.columns import INPUTS, METADATA

_ENOUGH_PACKETS = 10
_MOST_DUPLICATES, _MOST_DUPLICATES_OF_A_RUN = 0.05, 0.5
_GIVEAWAY, _LOPSIDED = 0.99, 10


def audit(parts: Parts, recipe: Recipe) -> Audit:
    classes = _class_counts(parts)
    chance = 1 / max(parts.train.labels.n_unique(), parts.test.labels.n_unique())
    compared = _duplicates(parts, recipe.table)
    scores = {
        kind: _metadata_score(parts, columns, recipe.seed)
        for kind, columns in METADATA[recipe.table].items()
    }
    best_score, best_input = max(_input_scores(parts, recipe.table))
    leaks, notes = list(_duplicate_leaks(compared)), list(_balance_notes(classes))
    for kind, score in scores.items():
        if score >= (1 + chance) / 2:
            told = f"A model scores {score:.0%} on the {kind} alone, where chance is {chance:.0%}"
            if kind in recipe.keep:
                leaks.append(f"{told}, and they are among the inputs.")
            else:
                notes.append(f"{told}. They are not among the inputs: keep it so.")
    if best_score >= _GIVEAWAY:
        notes.append(f"{best_input} alone scores {best_score:.0%}. Check that it is no artefact.")
    return Audit(
        classes=classes,
        chance=chance,
        compared_rows=len(compared),
        duplicate_rows=int(compared["duplicate"].sum()),
        metadata_scores=scores,
        best_input=best_input,
        best_input_score=best_score,
        leaks=tuple(leaks),
        notes=tuple(notes),
    )


def _class_counts(parts: Parts) -> tuple[ClassCount, ...]:
    counts = []
    for name in sorted({*parts.train.labels, *parts.test.labels}):
        runs = [part.context["trace"].filter(part.labels == name) for part in parts]
        counts.append(ClassCount(name, *map(len, runs), *(run.n_unique() for run in runs)))
    return tuple(counts)


def _balance_notes(classes: tuple[ClassCount, ...]) -> Iterator[str]:
    for count in classes:
        if not (count.train_rows and count.test_rows):
            yield f'"{count.name}" has no {"test" if count.train_rows else "training"} rows.'
    sizes = [count.train_rows for count in classes if count.train_rows]
    if max(sizes) >= _LOPSIDED * min(sizes):
        times = max(sizes) / min(sizes)
        yield f"The largest class is {times:.0f} times the smallest: go by balanced accuracy."
    if (fewest := min(count.test_runs for count in classes if count.test_runs)) < 3:
        yield f"A class is tested on only {fewest} run{'s' * (fewest > 1)}, so scores are rough."


def _duplicates(parts: Parts, table: str) -> pl.DataFrame:
    """For each test row that is long enough: its trace, and whether training has an equal."""
    train, test = (part.inputs.select(INPUTS[table]) for part in parts)
    counts = ["bidirectional_packets"] if table == "flows" else ["down_packets", "up_packets"]
    return parts.test.context.select(
        "trace", duplicate=test.hash_rows().is_in(train.hash_rows().implode())
    ).filter(test.select(counts).sum_horizontal() >= _ENOUGH_PACKETS)


def _duplicate_leaks(compared: pl.DataFrame) -> Iterator[str]:
    if (count := int(compared["duplicate"].sum())) > _MOST_DUPLICATES * len(compared):
        yield f"{count:,} of {len(compared):,} test rows equal a training row."
    shares = compared.group_by("trace").agg(pl.col("duplicate").mean()).sort("trace")
    if copies := shares.filter(pl.col("duplicate") > _MOST_DUPLICATES_OF_A_RUN)["trace"].to_list():
        others = f" and {len(copies) - 1:,} more" * (len(copies) > 1)
        yield f"Most rows of the test run {copies[0]}{others} are in the training data too."


def _metadata_score(parts: Parts, columns: tuple[str, ...], seed: int) -> float:
    model = fit(parts.train.context.select(columns), parts.train.labels, seed, trees=20)
    return balanced_accuracy(parts.test.labels, predict(model, parts.test.context.select(columns)))


def _input_scores(parts: Parts, table: str) -> Iterator[tuple[float, str]]:
    """What a small tree makes of each single input."""
    step = 1 + 10 * len(parts.train.labels) // MOST_ROWS
    inputs, labels = parts.train.inputs[::step], parts.train.labels[::step]
    for name in INPUTS[table]:
        if inputs[name].dtype.is_numeric():
            tree = DecisionTreeClassifier(max_leaf_nodes=4 * labels.n_unique(), random_state=0)
            tree.fit(matrix(inputs.select(name)), labels.to_numpy())
            answers = tree.predict(matrix(parts.test.inputs.select(name)))
            yield balanced_accuracy(parts.test.labels, answers), name
