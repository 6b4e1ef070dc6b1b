"""Fit one learner on a training part's features, and score other documents with it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, is_sparse
from conceptbag.artifacts import Artifact, Record
from conceptbag.io.progress import progress
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.learn.estimator_classes import parameter_grid
from conceptbag.learn.rules.cuts import carried_over, steadied, tuned_cut
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.learn.rules.skill import lacks_skill, withholding
from conceptbag.learn.trainer import learner_module, make_trainer
from conceptbag.learn.tuning.search import Choice, Search
from conceptbag.learn.tuning.shared_search import SharedSearch
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Study
from conceptbag.splitting.parts import TrainingPart
from conceptbag.splitting.stratified import NEVER_HELD_OUT

TRACE_COLUMNS = ("class", "stage", "gamma", "J", "C", "f", "chosen")
_MOST_CHECKED = 1_000  # training documents, to see how many a cut accepts


@dataclass(frozen=True)
class FoldModels(Artifact):
    models: list[ClassModel]  # one for each class, or one label tree for all
    thresholds: Floats  # the tuned one of each class
    trace: Floats  # a row of TRACE_COLUMNS for each point tried
    grid: list[str] | None = None  # of a scikit-learn learner; the trace's C counts its points
    # The inner folds' scores. A model to hand over has them all. A sweep has many folds, so
    # those keep only the `HeldOutScores` that it takes to decide at a precision.
    inner_scores: Matrix | None = None
    held_out: Record | None = None
    on_one_scale: bool = False  # the classes' scores are margins under one setting

    def with_inner_scores(self, scores: Matrix, rows: Integers, part: TrainingPart) -> Self:
        if part.whole_corpus:
            return replace(self, inner_scores=scores)
        held_out = HeldOutScores.of(rows, scores, part.labels[rows])
        return replace(self, held_out=held_out.decisive(self.thresholds).record())


def fit_models(
    features: Features,
    part: TrainingPart,
    learner: Learner,
    beta: float = 1.0,
    rules: Sequence[str] = Study.thresholds,
    threads: int = 1,
) -> FoldModels:
    """One binary problem a class, or one tree for all.

    `rules` are the study's `thresholds`, which the parameters are tuned for.
    """
    if learner.takes_many_classes:
        return learner_module(learner).fit_tree(features, part, beta, threads)
    classes, labels, seed = len(part.classes), part.labels, part.seed

    def search_on(rows: Matrix) -> Search:
        inner = [make_trainer(matrix, learner, seed) for matrix in features.inner_matrices or ()]
        trainer = make_trainer(rows, learner, seed)
        return Search(
            trainer, learner, labels, part.inner_fold, beta, seed, inner, part.inner_dates
        )

    models: dict[int, ClassModel] = {}
    choices: dict[int, Choice] = {}
    thresholds: Floats = np.zeros(classes)
    for own, search, rows in _chosen(features, classes, learner, search_on, SharedSearch(rules)):
        choices |= own
        for label in sorted(own, key=lambda label: choices[label].point):
            models[label] = search.fit(label, own[label].point)
            truth, held_out = search.truth[:, label], own[label].scores
            if cut := tuned_cut(truth, held_out, beta):
                negatives = np.flatnonzero(~labels[:, label])
                negatives = negatives[:: 1 + len(negatives) // _MOST_CHECKED]
                seen = decide(models[label], rows[negatives], rows)
                thresholds[label] = carried_over(cut, held_out[~truth], seen)
            if models[label]["form"] == "foreign":
                models[label] = learner_module(learner).pickled(models[label])
        del search  # the next class's Gram matrix needs the room
    held_out_rows = np.flatnonzero(part.inner_fold != NEVER_HELD_OUT)
    inner_scores = np.column_stack([choices[label].scores for label in range(classes)])
    on_one_scale = learner.kind.startswith("svm") and learner.tuning == "shared"
    thresholds = final_cuts(thresholds, labels[held_out_rows], inner_scores, beta, on_one_scale)
    in_order = [models[label] for label in range(classes)]
    fitted = FoldModels(in_order, thresholds, _trace(choices), on_one_scale=on_one_scale)
    if learner.kind == "sklearn":
        fitted = replace(fitted, grid=list(map(json.dumps, parameter_grid(learner.params))))
    return fitted.with_inner_scores(inner_scores, held_out_rows, part)


def final_cuts(
    cuts: Floats, truth: Booleans, scores: Floats, beta: float, on_one_scale: bool
) -> Floats:
    """Each class's own cut, after a look at the held-out scores of all classes."""
    cuts = steadied(cuts, truth, scores, beta) if on_one_scale else cuts
    return withholding(cuts, lacks_skill(scores, truth))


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


def scores_tuned_on_test(
    features: Features,
    part: TrainingPart,
    test_matrix: Matrix,
    test_labels: Booleans,
    learner: Learner,
    beta: float = 1.0,
    rules: Sequence[str] = Study.thresholds,
) -> Floats:
    """The slides' "unfair" tuning: the best parameters for the test documents.

    This is an upper bound. It returns no model, so that nothing can be chosen by it.
    """
    matrices, seed = [features.matrix, test_matrix], part.seed
    stacked = vstack(matrices, format="csr") if is_sparse(test_matrix) else np.vstack(matrices)
    features, labels = features.with_matrix(stacked), np.vstack([part.labels, test_labels])
    fold_of = np.repeat([NEVER_HELD_OUT, 0], [len(part.labels), len(test_labels)])

    def search_on(rows: Matrix) -> Search:
        return Search(make_trainer(rows, learner, seed), learner, labels, fold_of, beta, seed)

    scores = np.zeros(test_labels.shape, np.float32)
    # Its table has no tuned thresholds.
    shared = SharedSearch(["top" if "top" in rules else "zero"], standard_errors=0)
    for choices, search, _ in _chosen(features, len(part.classes), learner, search_on, shared):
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
