"""Divide a training part again, to tune on."""

import numpy as np

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.corpora.ties import Ties
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.by_time import LATER_HALF, latest_windows
from conceptbag.splitting.stratified import stratified_folds, stratified_holdout


def inner_folds(
    labels: Matrix, ties: Ties, related: Integers, evaluation: EvaluationSettings, seed: int
) -> tuple[Integers, bool]:
    """Each document's inner fold, and whether they are by time. `seed` drew the outer folds."""
    if not len(related):
        return np.zeros(0, int), False
    ties = ties.with_related(related)
    units = np.asarray(ties.groups)
    share, count = evaluation.validation_share, evaluation.inner_folds
    windows = latest_windows(ties, 1 if share else count, share or LATER_HALF)
    if windows is not None:
        return windows, True
    if share:
        return stratified_holdout(labels, units, share, seed + 1), False
    return stratified_folds(labels, units, count, seed + 1), False
