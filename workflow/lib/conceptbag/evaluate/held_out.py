"""Held-out predictions beside the truth: the table that every score is worked out from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptbag.artifacts import load_record
from conceptbag.evaluate.folds import Folds
from conceptbag.learn.decisions import DecisionRule
from conceptbag.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.splits import label_matrix


@dataclass(frozen=True)
class Truth:
    """The labels of one fold's test documents."""

    classes: list[str]  # all, also those that are too small to score
    labels: Booleans  # documents by classes
    is_scored: Booleans  # for each class

    @property
    def scored_classes(self) -> list[str]:
        return [name for name, scored in zip(self.classes, self.is_scored, strict=True) if scored]

    def columns_of(self, classes: Sequence[str]) -> Integers:
        column_of = {name: column for column, name in enumerate(self.classes)}
        return np.array([column_of[name] for name in classes], int)


@dataclass(frozen=True)
class HeldOut:
    """One representation and learner on one fold. Matrices have a column for every class."""

    representation: str
    learner: str
    fold: int
    truth: Truth
    scores: Floats  # minus infinity for a class that the training part lacks
    tuned_decisions: Booleans
    dimensions: int

    def decisions(self, threshold: str) -> Booleans:
        passed = self.scores > 0 if threshold == "zero" else self.tuned_decisions
        return DecisionRule.named(threshold, np.zeros(0)).bounded(passed, self.scores)

    def scored(self, matrix: Matrix) -> Matrix:
        """The columns of the scored classes."""
        return matrix[:, self.truth.is_scored]


@dataclass(frozen=True)
class HeldOutReader:
    folds: Folds
    split_files: Sequence[str]

    @cached_property
    def trained_classes(self) -> list[list[str]]:
        """For each fold, the classes that its models have."""
        return [load_record(path, ["classes"])["classes"] for path in self.split_files]

    @cached_property
    def _truths(self) -> list[Truth]:
        folds, classes = self.folds, list(self.folds.statuses)
        labels, is_scored = (
            label_matrix(folds.labels, classes),
            np.isin(classes, folds.scored_classes),
        )
        return [
            Truth(classes, labels[folds.fold_of == fold], is_scored)
            for fold in range(len(self.split_files))
        ]

    def read(
        self, candidates: Sequence[Sequence[str]], model_files: Sequence[str]
    ) -> Iterator[HeldOut]:
        """`model_files` has each candidate's folds in turn."""
        files = iter(model_files)
        for representation, learner in candidates:
            for fold, truth in enumerate(self._truths):
                stored = load_record(next(files), ("scores", "tuned_decisions", "dimensions"))
                columns = truth.columns_of(self.trained_classes[fold])
                scores = np.full(truth.labels.shape, -np.inf, np.float32)
                tuned = np.zeros_like(truth.labels)
                scores[:, columns], tuned[:, columns] = stored["scores"], stored["tuned_decisions"]
                yield HeldOut(
                    representation, learner, fold, truth, scores, tuned, stored["dimensions"]
                )
