"""The SVM dual on a shared Gram matrix, by sequential minimal optimisation, warm-started along C.

The variables are coef = y * alpha, between `low` and `high`, summing to zero. `expansion` is each
row's score without the bias, and its residual is y minus that. At the optimum no variable that can
rise has a larger residual than one that can fall. Pairs are chosen as in LIBSVM (Fan, Chen and Lin
2005).

A row of weight zero takes no part in the fit, but its expansion is kept up, so the scores of an
inner fold come with the solution.
"""

from typing import NamedTuple

import numpy as np

from conceptbag.arrays.lanes import aligned_zeros
from conceptbag.arrays.matrices import Floats
from conceptbag.learn.svm.gram import Gram, padded
from conceptbag.learn.svm.smo_loops import enlist, expand, optimise, raise_bounds, survey

TOLERANCE = 1e-3  # LIBSVM's default

_MAX_ROUNDS = 400
_STEPS_A_ROUND = 50_000
_FIRST_STEPS = 60  # on all variables, while too many are in doubt for a working set
_PROGRESS_A_ROUND = 0.05  # a working set is solved to this share of the gap, then chosen anew


class PathSolution(NamedTuple):
    coef: Floats  # at the last cost
    bias: float  # at the last cost
    scores: Floats  # costs by rows


class Smo:
    """A solver with the working memory for fits on `count` rows, one fit at a time.

    Most steps are taken on a small working set, whose part of the Gram matrix stays in the cache.
    """

    def __init__(self, count: int) -> None:
        capacity = padded(count // 3)
        self._part = aligned_zeros(capacity, capacity)
        self._scratch = aligned_zeros(4, padded(count))
        self._members, self._copied = np.zeros((2, capacity), np.uint32)
        self._everyone = np.arange(count, dtype=np.uint32), np.full(count, count, np.uint32)

    def solve_path(
        self, gram: Gram, y: Floats, weights: Floats, costs: list[float], slack: float = 0.0
    ) -> PathSolution:
        """Solve for each of the rising costs, where row i has the bound `cost * weights[i]`.

        The tolerance is LIBSVM's, or `slack` times the scores' standard deviation if that is more.
        """
        if not len(y) == len(weights) == len(gram.values):  # the loops check no index
            raise ValueError("Each row of the Gram matrix needs one label and one weight.")
        expansion, coef, low, high, expanded = np.zeros((5, len(y)))
        state = (y, expansion, coef, low, high)
        wanted, is_member = np.zeros((2, len(y)), bool)
        scores, size = np.empty((len(costs), len(y)), np.float32), 0
        for place, cost in enumerate(costs):
            raise_bounds(*state, expanded, weights, cost, cost / costs[max(place - 1, 0)])
            if place == 0 and gram.is_nearly_diagonal:
                coef[:] = _diagonal_solution(low, high)
                expand(gram.values, coef, expanded, expansion)
            for _ in range(_MAX_ROUNDS):
                gap, bias, spread = survey(*state)
                tolerance = max(TOLERANCE, slack * spread)
                if gap < tolerance:
                    break
                margin = min(gap / 2, spread / 5) + spread / 50 + TOLERANCE
                size = enlist(
                    *state, bias, margin, wanted, is_member, self._members, self._copied, size
                )
                if size:
                    rows = (self._part, self._members[:size], self._copied)
                    goal, steps = max(0.9 * tolerance, _PROGRESS_A_ROUND * gap), _STEPS_A_ROUND
                else:
                    rows = (gram.values, *self._everyone)
                    goal = 0.9 * tolerance
                    steps = _FIRST_STEPS + 2 * int(np.count_nonzero(coef != 0))
                optimise(
                    gram.values, gram.diagonal, *rows, self._scratch, *state, bias, goal, steps
                )
                expand(gram.values, coef, expanded, expansion)
            scores[place] = expansion + bias
        return PathSolution(coef, bias, scores)


def _diagonal_solution(low: Floats, high: Floats) -> Floats:
    """The optimum if the Gram matrix were the identity, where every row is a support vector."""
    positives, negatives = np.count_nonzero(high > 0), np.count_nonzero(low < 0)
    total = min(high.sum(), -low.sum(), 2 * positives * negatives / (positives + negatives))
    return high * (total / high.sum()) - low * (total / low.sum())
