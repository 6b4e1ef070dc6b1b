"""Tune each class's threshold on held-out probabilities.

A margin says nothing of how likely a class is, so `cuts` has to search for its threshold.
Probabilities need no search, which spares a rare class a lucky cut among its few positives.
"""

from dataclasses import replace

import numpy as np

from conceptbag.arrays.matrices import Booleans, Matrix, is_sparse
from conceptbag.learn.measures import Confusion
from conceptbag.learn.rules.decisions import DecisionRule

# Rare classes are mostly missed, so their few held-out hits are set against imagined errors.
_IMAGINED_ERRORS = 5
_FIRST_F, _LEAST_F = 0.7, 0.15


def tune_on_probabilities(
    rule: DecisionRule,
    probabilities: Matrix,
    labels: Matrix,
    beta: float = 1.0,
    wanted: Booleans | None = None,
) -> DecisionRule:
    """The rule, with the thresholds that give the best sum of micro and macro F-measure.

    F gains from accepting a document whose probability is above F / (1 + β²) (for F1: Lipton,
    Elkan and Naryanaswamy 2014). A class's F here is a mean of the micro figure and its own, each
    weighted by how much one decision moves it. A shortlist has one threshold for all classes, by
    the micro figure: most of its classes have too few examples for one of their own.

    Where a document gets one label, a β above 1 gives it the class by which F gains most. Only the
    `wanted` classes' F counts, and an infinite threshold stays.
    """
    both, f = 1 + beta**2, np.full(labels.shape[1], _FIRST_F)
    has_stakes, is_given = rule.gives_one and beta > 1, np.isfinite(rule.thresholds)
    wanted = np.ones(len(f), bool) if wanted is None else wanted
    rule = replace(rule, thresholds=np.where(is_given, f / both, np.inf))
    for _ in range(5):
        counts = Confusion(*(wanted * own for own in Confusion.of(labels, rule(probabilities))))
        sizes = 2 * (counts.tp + (beta**2 * counts.fn + counts.fp) / both)
        own = 2 * counts.tp / (sizes + _IMAGINED_ERRORS)
        on_micro, on_own = 1 / max(1, sizes.sum()), 1 / (len(sizes) * np.maximum(1, sizes))
        on_own *= not is_sparse(probabilities)
        on_own *= True if rule.unchecked is None else ~rule.unchecked
        f = (on_micro * counts.pooled().f(beta) + on_own * own) / (on_micro + on_own)
        thresholds = np.where(is_given, np.maximum(f, _LEAST_F) / both, np.inf)
        stakes = wanted * (on_micro + on_own) if has_stakes else rule.stakes
        rule = replace(rule, thresholds=thresholds, stakes=stakes)
    return rule
