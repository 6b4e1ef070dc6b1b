"""The models of one representation and learner on one fold, with their held-out scores."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conceptbag.artifacts import Artifact, Record
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.learn.estimator_classes import parameter_grid
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.learn.search import Choice, Search
from conceptbag.learn.trainer import learner_module, make_trainer
from conceptbag.matrices import Booleans, Floats, Matrix
from conceptbag.progress import progress
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.splits import NEVER_HELD_OUT, Split

TRACE_COLUMNS = ("class", "stage", "gamma", "J", "C", "f", "chosen")


@dataclass(frozen=True)
class FoldModels(Artifact):
    models: list[ClassModel]
    thresholds: Floats
    trace: Floats  # a row of TRACE_COLUMNS for each point tried
    scores: Matrix  # test documents by classes: dense, or a shortlist
    tuned_decisions: Matrix  # sparse if the scores are
    dimensions: int
    # With no test part, as for a model to hand over: the scores from the inner folds.
    inner_scores: Matrix | None = None
    classes: list[str] | None = None  # of the columns, if a vocabulary adds to the split's
    # With a test part: the training documents' `held_out` scores, by which to decide at a
    # precision. The automatic model adds its `rule`, and which of those documents are `familiar`.
    deciding: Record | None = None
    test_familiar: Booleans | None = None
    grid: list[str] | None = None  # of a scikit-learn learner; the trace's C counts its points


def fit_fold(
    features: Features, split: Split, learner: Learner, beta: float, seed: int, threads: int = 1
) -> FoldModels:
    """One binary problem a class, or one tree for all. The test rows are only scored."""
    if learner.takes_many_classes:
        return learner_module(learner).fit_tree_on_fold(features, split, beta, seed, threads)
    classes, training = len(split.classes), len(split.train)
    models: dict[int, ClassModel] = {}
    choices: dict[int, Choice] = {}
    scores = np.zeros((len(split.test), classes), np.float32)
    blocks = 1 if features.columns is None else classes
    for labels, rows in progress(features.by_class(classes), learner.name, blocks):
        training_rows, test_rows = rows[:training], rows[training:]
        trainer = make_trainer(training_rows, learner, seed)
        inner = [make_trainer(matrix, learner, seed) for matrix in features.inner_matrices or ()]
        search = Search(
            trainer, learner, split.train_labels, split.inner_fold, beta, seed, inner,
            split.inner_dates,
        )  # fmt: skip
        choices |= search.choose(labels)
        for label in sorted(labels, key=lambda label: choices[label].point):
            models[label] = search.fit(label, choices[label].point)
            scores[:, label] = decide(models[label], test_rows, training_rows)
            models[label].pop("score", None)
        del trainer, inner, search  # the next class's Gram matrix needs the room
    thresholds = np.array([choices[label].threshold for label in range(classes)])
    ordered = [models[label] for label in range(classes)]
    decisions = scores > thresholds
    inner_scores: Any = [choices[label].scores for label in range(classes)]
    fitted = FoldModels(
        ordered, thresholds, _trace(choices), scores, decisions, features.dimensions
    )
    if learner.kind == "sklearn":
        fitted = replace(fitted, grid=list(map(json.dumps, parameter_grid(learner.params))))
    is_held_out = split.inner_fold != NEVER_HELD_OUT
    return with_inner_scores(fitted, np.column_stack(inner_scores), is_held_out, split)


def with_inner_scores(
    fitted: FoldModels, scores: Matrix, is_held_out: Booleans, split: Split
) -> FoldModels:
    """All of them for a model to hand over. A sweep has many folds, so those keep only a few."""
    if not len(split.test):
        return replace(fitted, inner_scores=scores)
    rows = np.flatnonzero(is_held_out)
    held_out = HeldOutScores.of(rows, scores, split.train_labels[rows])
    return replace(fitted, deciding={"held_out": held_out.decisive(fitted.thresholds).record()})


def scores_tuned_on_test(
    features: Features, split: Split, learner: Learner, beta: float, seed: int
) -> Floats:
    """The slides' "unfair" tuning: each class's best parameters for the test documents.

    This is an upper bound. It returns no model, so that nothing can be chosen by it.
    """
    labels = np.vstack([split.train_labels, split.test_labels])
    fold_of = np.repeat([NEVER_HELD_OUT, 0], [len(split.train), len(split.test)])
    scores = np.zeros(split.test_labels.shape, np.float32)
    for classes, rows in features.by_class(len(split.classes)):
        search = Search(make_trainer(rows, learner, seed), learner, labels, fold_of, beta, seed)
        for label, choice in search.choose(classes).items():
            scores[:, label] = choice.scores
    return scores


def _trace(choices: dict[int, Choice]) -> Floats:
    return np.array(
        [
            (label, stage, *point, f, point == choice.point)
            for label, choice in sorted(choices.items())
            for stage, point, f in choice.trace
        ]
    )
