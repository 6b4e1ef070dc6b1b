"""How much of the vote the pool's members earn, judged by held-out labelled texts."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.arrays.shortlists import ranks, values_at
from conceptbag.auto.stacking.stack import log_loss

_SHARES = np.linspace(0, 0.9, 10)
_LEAST_SHARE = 0.15
_BEYOND_CHANCE = 3  # in log likelihood: about one time in a hundred by luck


class Trial(NamedTuple):
    share: float  # zero if the pool is better left out
    judged: int  # held-out texts
    right_without: int  # those whose first class is right
    right_with: int


def try_pool(
    without: Floats, pooled: Floats, labels: Booleans, known: Booleans, exclusive: bool
) -> Trial:
    """The scores are the mean of the usual members, and of the pool's.

    The share is a mean of all shares, each weighted by how likely it makes the labels. So a few
    labels leave it near the middle, and many move it to where they point. Members that do no
    better than chance get the least share at most, since they would only add noise.
    """
    judged = (labels & known).sum(axis=1) > 0
    counted = np.broadcast_to(judged[:, None], known.shape) if exclusive else known
    losses = [
        _least_loss(without + share * (pooled - without), labels, counted, exclusive)
        for share in _SHARES
    ]
    share = float(softmax(-np.array(losses)) @ _SHARES)
    chance, own = (_least_loss(each, labels, counted, exclusive) for each in (0 * pooled, pooled))
    if judged.any() and chance - own < min(_BEYOND_CHANCE, chance / 2):
        share = min(share, _LEAST_SHARE)
    right = [
        int(labels[judged, scores[judged].argmax(axis=1)].sum())
        for scores in (without, without + share * (pooled - without))
    ]
    return Trial(share * (share >= _LEAST_SHARE), int(judged.sum()), *right)


def compare_shortlists(without: Matrix, pooled: Matrix, labels: Matrix) -> Trial:
    """From the log odds of two rankers for the same pairs. One of them is kept whole."""
    truth = values_at(labels, without)
    losses, right = [], []
    for log_odds in (without, pooled):
        losses.append(np.sum(np.logaddexp(0, log_odds.data) - truth * log_odds.data, dtype=float))
        right.append(int(truth[ranks(log_odds) == 0].sum()))
    is_better = losses[1] < losses[0] and right[1] >= right[0]
    return Trial(float(is_better), int(np.count_nonzero(labels.sum(axis=1))), *right)


def _least_loss(scores: Floats, labels: Booleans, counted: Booleans, exclusive: bool) -> float:
    """With the best slope, and the best weight for the classes' sizes."""
    sizes = np.log(labels.mean(axis=0) + 1 / (len(labels) + 1))
    centred = (scores - scores.mean()) / max(scores.std(), 1e-6)
    terms = np.array(np.broadcast_arrays(centred, sizes - sizes.mean(), 1), np.float32)
    targets, counts = labels.astype(np.float32), counted.astype(np.float32)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        log_odds = np.tensordot(weights.astype(np.float32), terms, 1)
        loss, errors = log_loss(log_odds, targets, counts, exclusive)
        return loss + 0.05 * float(weights @ weights), np.tensordot(
            terms, errors, 2
        ) + 0.1 * weights

    bounds = [(0, None), (None, None), (None, None)]
    return float(minimize(loss_and_gradient, [1, 0, 0], jac=True, bounds=bounds, tol=1e-6).fun)
