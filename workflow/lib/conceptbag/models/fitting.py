"""The one call that fits the automatic model: for a fold, for `train` and for the estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.auto.training import fit_ensemble
from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.learn.thresholds import tune_on_probabilities
from conceptbag.matrices import Booleans
from conceptbag.models.model import Model
from conceptbag.settings.study import Evaluation
from conceptbag.settings.validation import validate


def fit_auto(
    texts: Sequence[str], labels: Booleans, classes: list[Any], *, beta: float = 1.0, **options: Any
) -> Model:
    """`labels` is texts by classes, and `options` are those of `fit_ensemble`."""
    beta = validate(Evaluation, {"beta": beta}, "auto").beta
    ensemble, inner = fit_ensemble(texts, labels, **options)
    with threadpool_limits(1):
        probabilities = ensemble.stack.probabilities(inner.scores)
    rule = tune_on_probabilities(label_bounds(labels, beta), probabilities, inner.labels, beta)
    return Model(classes, ensemble, rule, HeldOutScores.of(inner.rows, probabilities, inner.labels))


def label_bounds(labels: Booleans, beta: float = 1.0) -> DecisionRule:
    """A rule that gives as few and as many labels as the training documents have.

    A β below 1 asks for precision, so a text may get no label. One above asks for recall, so a
    text may get several.
    """
    counts = labels.sum(axis=1)
    at_least_one, at_most_one = counts.min() >= 1 and beta >= 1, counts.max() <= 1 and beta <= 1
    return DecisionRule(np.zeros(labels.shape[1]), bool(at_least_one), bool(at_most_one))
