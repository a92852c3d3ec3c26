"""Fits the baseline model, and scores it on the held-out runs."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.pipeline import Pipeline

from netgent.datasets.documents import ClassScore, GroupScore, Scores
from netgent.datasets.learning import accuracy, balanced_accuracy, fit, predict
from netgent.datasets.parts import Parts
from netgent.datasets.splits import natural_order
from netgent.pcap.arrays import Array

_SHUFFLES = 5
_MOST_GROUPS = 12


def train_baseline(parts: Parts, label: str, seed: int) -> tuple[Pipeline, Scores]:
    train, test = parts
    model = fit(train.inputs, train.labels, seed)
    answers, truth = predict(model, test.inputs), test.labels.to_numpy()
    names = sorted({*train.labels, *test.labels})
    measures = precision_recall_fscore_support(truth, answers, labels=names, zero_division=0)
    classes = tuple(
        ClassScore(name, float(precision), float(recall), float(f1), int(rows))
        for name, precision, recall, f1, rows in zip(names, *measures, strict=True)
    )
    majority = min(train.labels.mode())
    return model, Scores(
        accuracy=accuracy(test.labels, answers),
        majority_accuracy=accuracy(test.labels, majority),
        balanced_accuracy=balanced_accuracy(test.labels, answers),
        shuffled_balanced_accuracy=_shuffled_score(parts, seed),
        macro_f1=float(np.mean([score.f1 for score in classes if score.rows])),
        classes=classes,
        confusion=tuple(map(tuple, confusion_matrix(truth, answers, labels=names).tolist())),
        groups={
            fact: tuple(_group_scores(parts, fact, answers, majority, seed))
            for fact in ("version", "condition")
            if fact != label
        },
    )


def _shuffled_score(parts: Parts, seed: int) -> float:
    """A mean, since one shuffle can favour a whole cluster of rows by luck."""
    scores = []
    for turn in range(_SHUFFLES):
        labels = parts.train.labels.shuffle(seed + turn)
        model = fit(parts.train.inputs, labels, seed, trees=20)
        scores.append(balanced_accuracy(parts.test.labels, predict(model, parts.test.inputs)))
    return float(np.mean(scores))


def _group_scores(
    parts: Parts, fact: str, answers: Array, majority: str, seed: int
) -> Iterator[GroupScore]:
    names = sorted(parts.test.context[fact].unique(), key=natural_order)
    for name in names:
        inside = parts.test.context[fact] == name
        test, others = (
            parts.test.where(inside),
            parts.train.where(parts.train.context[fact] != name),
        )
        seen, unseen = accuracy(test.labels, answers[inside.to_numpy()]), None
        if len(others.labels) == len(parts.train.labels):
            unseen = seen
        elif set(test.labels) <= set(others.labels) and len(names) <= _MOST_GROUPS:
            model = fit(others.inputs, others.labels, seed)
            unseen = accuracy(test.labels, predict(model, test.inputs))
        yield GroupScore(name, len(test.labels), seen, accuracy(test.labels, majority), unseen)
