"""Under- and oversampling (Täckström 2005, §6.4), as the number of times that each row counts."""

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.settings.learner import Learner


def row_weights(positive: Booleans, used: Booleans, learner: Learner, seed: list[int]) -> Floats:
    """Drop negatives, or repeat positives, until there are at most `ratio` negatives a positive."""
    weights = used.astype(np.float64)
    if learner.sampling == "none":
        return weights
    rng = np.random.default_rng(seed)
    positives, negatives = np.flatnonzero(used & positive), np.flatnonzero(used & ~positive)
    if learner.sampling == "under":
        kept = max(1, round(learner.ratio * len(positives)))
        weights[rng.permutation(negatives)[kept:]] = 0
    elif len(positives):
        repeats = max(0, round(len(negatives) / learner.ratio) - len(positives))
        np.add.at(weights, np.resize(rng.permutation(positives), repeats), 1)
    return weights
