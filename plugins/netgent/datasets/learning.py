"""The classifier that the baseline and the audit share, and how its answers are scored."""

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from netgent.datasets.parts import matrix
from netgent.pcap.arrays import Array

MOST_ROWS = 100_000


def fit(inputs: pl.DataFrame, labels: pl.Series, seed: int, trees: int = 100) -> Pipeline:
    rows = np.random.default_rng(seed).permutation(len(labels))[:MOST_ROWS]
    forest = RandomForestClassifier(trees, class_weight="balanced", random_state=seed)
    # Trees round to 32 bits, in which Unix times that are minutes apart would be equal.
    model = make_pipeline(StandardScaler(), forest)
    return model.fit(matrix(inputs[rows]), labels[rows].to_numpy())


def predict(model: Pipeline, inputs: pl.DataFrame) -> Array:
    answers: Array = model.predict(matrix(inputs))
    return answers


def accuracy(labels: pl.Series, answers: Array | str) -> float:
    return float(np.mean(labels.to_numpy() == answers))


def balanced_accuracy(labels: pl.Series, answers: Array) -> float:
    """The mean of the classes' recalls."""
    truth = labels.to_numpy()
    return float(np.mean([np.mean(answers[truth == name] == name) for name in np.unique(truth)]))
