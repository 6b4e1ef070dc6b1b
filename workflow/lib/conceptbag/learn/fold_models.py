"""The models of one representation and learner on one fold, with their held-out scores."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.artifacts import Artifact, Record
from conceptbag.io.progress import progress
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.learn.estimator_classes import parameter_grid
from conceptbag.learn.rules.cuts import carried_over, tuned_cut
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.learn.rules.skill import lacks_skill, withholding
from conceptbag.learn.trainer import learner_module, make_trainer
from conceptbag.learn.tuning.search import Choice, Search
from conceptbag.learn.tuning.shared_search import SharedSearch
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Study
from conceptbag.splitting.stratified import NEVER_HELD_OUT, Split

TRACE_COLUMNS = ("class", "stage", "gamma", "J", "C", "f", "chosen")
_MOST_CHECKED = 1_000  # training documents, to see how many a cut accepts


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
    features: Features,
    split: Split,
    learner: Learner,
    beta: float,
    seed: int,
    threads: int = 1,
    rules: Sequence[str] = Study.thresholds,
) -> FoldModels:
    """One binary problem a class, or one tree for all. The test rows are only scored.

    `rules` are the study's `thresholds`, which the parameters are tuned for.
    """
    if learner.takes_many_classes:
        return learner_module(learner).fit_tree_on_fold(features, split, beta, seed, threads)
    classes, training = len(split.classes), len(split.train)

    def search_on(rows: Matrix) -> Search:
        inner = [make_trainer(matrix, learner, seed) for matrix in features.inner_matrices or ()]
        trainer = make_trainer(rows[:training], learner, seed)
        labels, folds = split.train_labels, split.inner_fold
        return Search(trainer, learner, labels, folds, beta, seed, inner, split.inner_dates)

    models: dict[int, ClassModel] = {}
    choices: dict[int, Choice] = {}
    scores = np.zeros((len(split.test), classes), np.float32)
    thresholds: Floats = np.zeros(classes)
    for own, search, rows in _chosen(features, classes, learner, search_on, SharedSearch(rules)):
        choices |= own
        training_rows = rows[:training]
        for label in sorted(own, key=lambda label: choices[label].point):
            models[label] = search.fit(label, own[label].point)
            scores[:, label] = decide(models[label], rows[training:], training_rows)
            truth, held_out = search.truth[:, label], own[label].scores
            if cut := tuned_cut(truth, held_out, beta):
                negatives = np.flatnonzero(~split.train_labels[:, label])
                negatives = negatives[:: 1 + len(negatives) // _MOST_CHECKED]
                seen = decide(models[label], training_rows[negatives], training_rows)
                thresholds[label] = carried_over(cut, held_out[~truth], seen)
            models[label].pop("score", None)
        del search  # the next class's Gram matrix needs the room
    is_held_out = split.inner_fold != NEVER_HELD_OUT
    inner_scores = np.column_stack([choices[label].scores for label in range(classes)])
    thresholds = withholding(thresholds, lacks_skill(inner_scores, split.train_labels[is_held_out]))
    ordered = [models[label] for label in range(classes)]
    fitted = FoldModels(
        ordered, thresholds, _trace(choices), scores, scores > thresholds, features.dimensions
    )
    if learner.kind == "sklearn":
        fitted = replace(fitted, grid=list(map(json.dumps, parameter_grid(learner.params))))
    return with_inner_scores(fitted, inner_scores, is_held_out, split)


def _chosen(
    features: Features,
    classes: int,
    learner: Learner,
    search_on: Callable[[Matrix], Search],
    shared: SharedSearch,
) -> Iterator[tuple[dict[int, Choice], Search, Matrix]]:
    """For each matrix of features: the choices of its classes, its search and its rows."""
    blocks = 1 if features.columns is None else classes
    only = search_on(features.matrix) if features.columns is None else None
    if learner.tuning == "shared":
        shared.run((own, only or search_on(rows)) for own, rows in features.by_class(classes))
    for own, rows in progress(features.by_class(classes), learner.name, blocks):
        search = only or search_on(rows)
        choices = shared.choices(own, search) if learner.tuning == "shared" else search.choose(own)
        yield choices, search, rows
        del search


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
    features: Features,
    split: Split,
    learner: Learner,
    beta: float,
    seed: int,
    rules: Sequence[str] = Study.thresholds,
) -> Floats:
    """The slides' "unfair" tuning: the best parameters for the test documents.

    This is an upper bound. It returns no model, so that nothing can be chosen by it.
    """
    labels = np.vstack([split.train_labels, split.test_labels])
    fold_of = np.repeat([NEVER_HELD_OUT, 0], [len(split.train), len(split.test)])

    def search_on(rows: Matrix) -> Search:
        return Search(make_trainer(rows, learner, seed), learner, labels, fold_of, beta, seed)

    scores = np.zeros(split.test_labels.shape, np.float32)
    # Its table has no tuned thresholds.
    shared = SharedSearch(["top" if "top" in rules else "zero"], standard_errors=0)
    for choices, search, _ in _chosen(features, len(split.classes), learner, search_on, shared):
        for label, choice in choices.items():
            scores[:, label] = choice.scores
        del search
    return scores


def _trace(choices: dict[int, Choice]) -> Floats:
    return np.array(
        [
            (label, stage, *point, f, point == choice.point)
            for label, choice in sorted(choices.items())
            for stage, point, f in choice.trace
        ]
    )
