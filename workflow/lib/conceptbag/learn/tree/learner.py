"""The label tree as a study's learner. One inner fold calibrates it and tunes its thresholds."""

from concurrent.futures import Executor

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, logit

from conceptbag.arrays.matrices import (
    Floats,
    Matrix,
    check_dense_size,
    is_sparse,
    unit_rows,
    with_values,
)
from conceptbag.arrays.shortlists import LISTED, values_at
from conceptbag.arrays.threads import worker_threads
from conceptbag.learn.class_model import ClassModel
from conceptbag.learn.fold_models import TRACE_COLUMNS, FoldModels
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.skill import lacks_skill, withholding
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.learn.tree.label_tree import LabelTree, fit_label_tree
from conceptbag.represent.features import Features
from conceptbag.splitting.by_time import used_for
from conceptbag.splitting.parts import TrainingPart

_USUAL_LINE = np.array([4.0, 4.0])  # a margin of zero is a probability of one half
_FROM_USUAL = 0.05
_LEAST_SLOPE = 1.0  # so that a few unlucky documents cannot turn the ranking over


def fit_tree(features: Features, part: TrainingPart, beta: float, threads: int = 1) -> FoldModels:
    rows, labels = unit_rows(features.matrix), csr_array(part.labels)
    if not is_sparse(rows):
        check_dense_size(rows.shape[1], labels.shape[1], "Give the label tree a lower k.")
    held_out = part.inner_fold == 0
    used = used_for(held_out, part.inner_dates)
    inner_rows = unit_rows(features.inner_matrices[0]) if features.inner_matrices else rows
    with worker_threads(threads) as pool:
        inner = _fit(inner_rows[used], labels[used], pool, part.seed)
        inner_scores = _log_odds(inner, inner_rows[held_out])
        slope, bias = _calibration(inner_scores, labels[held_out])
        model = _fit(rows, labels, pool, part.seed) | {"slope": slope, "bias": bias}
    inner_scores = with_values(inner_scores, slope * inner_scores.data + bias)
    rule = tune_on_probabilities(
        DecisionRule(np.zeros(labels.shape[1])),
        with_values(inner_scores, expit(inner_scores.data)),
        labels[held_out],
        beta,
    )
    lacks = lacks_skill(inner_scores, labels[held_out])
    thresholds = withholding(logit(rule.thresholds), lacks)
    fitted = FoldModels([model], thresholds, np.empty((0, len(TRACE_COLUMNS))))
    return fitted.with_inner_scores(inner_scores, np.flatnonzero(held_out), part)


def tree_scores(model: ClassModel, rows: Matrix) -> Matrix:
    """A shortlist: each row's likeliest classes, with their log odds."""
    return _log_odds(model, unit_rows(rows))


def _log_odds(model: ClassModel, rows: Matrix) -> Matrix:
    paths = LabelTree(**model["tree"]).shortlist(rows, LISTED)
    # The root of a squared hinge loss is on the scale of a margin.
    return with_values(paths, model["bias"] - model["slope"] * np.sqrt(-paths.data))


def _fit(rows: Matrix, labels: Matrix, pool: Executor, seed: int) -> ClassModel:
    tree = fit_label_tree(rows, labels, pool, seed)
    return {"form": "tree", "tree": tree.record(), "slope": 1.0, "bias": 0.0}


def _calibration(scores: Matrix, labels: Matrix) -> tuple[float, float]:
    """Platt's slope and bias, drawn a little towards the usual ones."""
    truth, rows = values_at(labels, scores), np.column_stack([scores.data, np.ones(scores.nnz)])

    def loss_and_gradient(line: Floats) -> tuple[float, Floats]:
        log_odds, off = rows @ line, line - _USUAL_LINE
        loss = np.sum(np.logaddexp(0, log_odds) - truth * log_odds) + _FROM_USUAL * off @ off
        return loss, (expit(log_odds) - truth) @ rows + 2 * _FROM_USUAL * off

    bounds = [(_LEAST_SLOPE, None), (None, None)]
    slope, bias = minimize(loss_and_gradient, _USUAL_LINE, jac=True, bounds=bounds).x
    return float(slope), float(bias)
