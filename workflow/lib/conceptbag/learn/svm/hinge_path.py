"""LIBLINEAR's SVM, with hinge loss and a penalised bias, for each of some rising costs."""

from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from conceptbag.arrays.lanes import LANES, aligned_zeros
from conceptbag.arrays.matrices import Booleans, Floats, Matrix, batches, is_sparse, squared_lengths
from conceptbag.learn.svm.coordinate_descent import TOLERANCE, descend, flat_rows, multiply_rows
from conceptbag.learn.svm.smoothed_newton import MOST_FEATURES, hinge_objective, minimise
from conceptbag.learn.trainer import BestOf

_MAX_PASSES = 1000  # as in LIBLINEAR
_FIRST_PASSES = 10  # enough to tell roughly which cost is the best
_NEAR_BEST = 2  # a cost up to this many times the best may yet overtake it
_MAX_ROUNDS = 20
_NEAR = 0.2  # a row this near to the margin is worked on
_BIAS_CURVATURE = 0.1  # as a share of a row's own
# Between the primal and dual objectives, as a share of the primal: with a slack, and without.
_ROUGH_GAP, _CLOSE_GAP = 0.1, 0.01
# The worst of many rows takes ever more passes to settle, and changes next to nothing.
_LEAST_SLACK = 0.003
# Up to this sum of the rows' costs, each times its squared length, a start from nothing is quick.
_EASY_START, _COST_STEP = 20_000, 8
_FEWEST_LANES = 3  # fewer costs are quicker one after the other


class _Solution(NamedTuple):
    weights: Floats
    bias: float
    scores: Floats  # of every row


class HingePath:
    """Holds the rows in the form that the descent is quickest on.

    What all rows share slows it down: the bias's constant feature and, for concept vectors, their
    mean. That one direction is taken out of dense rows and becomes their bias feature. This is a
    rotation, so the SVM is the same.

    In the methods, row i's multiplier is at most `cost * bounds[i]`.
    """

    def __init__(self, rows: Matrix) -> None:
        count = rows.shape[0]
        self._shared: Floats | None = None
        self._bias_feature: Floats = np.ones(count)
        if not is_sparse(rows):
            shared = np.append(rows.mean(axis=0, dtype=np.float64), 1)
            self._shared = shared = shared / np.linalg.norm(shared)
            rest = np.ones((count, len(shared)), np.float32)
            rest[:, :-1] = rows
            for batch in batches(count, 16 * len(shared)):
                self._bias_feature[batch] = rest[batch] @ shared
                rest[batch] -= np.outer(self._bias_feature[batch], shared)
            rows = rest
        self._rows, self._flat = rows, flat_rows(rows)
        self._can_finish = rows.shape[1] <= MOST_FEATURES
        self._squares = squared_lengths(rows).astype(np.float64)
        self._mean_square = float(self._squares.mean())
        self._bias_square = float(np.square(self._bias_feature).mean())

    def scores(
        self,
        positive: Booleans,
        bounds: Floats,
        costs: list[float],
        slack: float = 0.0,
        best_of: BestOf | None = None,
    ) -> Floats:
        """Every row's score at each cost. See `descend` for `slack`."""
        y = np.where(positive, 1.0, -1.0)
        if not is_sparse(self._rows) or len(costs) < _FEWEST_LANES:
            path = self._in_turn(y, bounds, costs, slack)
            return np.array([found.scores for found in path], np.float32)
        groups = (costs[first : first + LANES] for first in range(0, len(costs), LANES))
        return np.vstack([self._side_by_side(y, bounds, each, slack, best_of) for each in groups])

    def fit(self, positive: Booleans, bounds: Floats, cost: float) -> tuple[Floats, float]:
        """The weights and the bias at one cost."""
        ((weights, bias, _),) = self._in_turn(np.where(positive, 1.0, -1.0), bounds, [cost], 0.0)
        if self._shared is None:
            return weights, bias
        whole = weights + (bias - weights @ self._shared) * self._shared
        return whole[:-1], float(whole[-1])

    def _side_by_side(
        self, y: Floats, bounds: Floats, costs: list[float], slack: float, best_of: BestOf | None
    ) -> Floats:
        """Solve for up to sixteen costs in lanes, so that each sparse row is read once for all.

        The largest costs need by far the most passes. Those well above the best one are left rough.
        """
        upper, alpha, products = (aligned_zeros(len(y), LANES) for _ in range(3))
        weights, bias_state = aligned_zeros(self._rows.shape[1], LANES), aligned_zeros(3, LANES)
        np.outer(bounds, costs, out=upper[:, : len(costs)])
        bias_state[2] = 1
        bias_state[2, : len(costs)] = [self._bias_rate(cost) for cost in costs]

        def scores_after(passes: int) -> Floats:
            self._descend(y, upper, bounds > 0, alpha, weights, bias_state, passes, slack=slack)
            multiply_rows(*self._flat, weights, products)
            return (products + bias_state[0]).T[: len(costs)]

        if best_of and not self._can_finish:
            scores = scores_after(_FIRST_PASSES)
            wanted = bisect(costs, _NEAR_BEST * costs[best_of(scores)])
            for lanes in (upper, alpha, weights, bias_state[:2]):
                lanes[:, wanted:] = 0
            scores[:wanted] = scores_after(_MAX_PASSES)[:wanted]
            if best_of(scores) >= wanted:
                scores[wanted:] = self._side_by_side(y, bounds, costs[wanted:], slack, best_of)
            return scores
        scores = scores_after(_MAX_PASSES)
        if self._can_finish:
            last = None
            for lane, cost in enumerate(costs):
                found = _Solution(weights[:, lane], float(bias_state[0, lane]), scores[lane])
                last = self._finished(found, last, alpha[:, lane], y, cost * bounds, slack)
                scores[lane] = last.scores
        return scores

    def _in_turn(
        self, y: Floats, bounds: Floats, costs: list[float], slack: float
    ) -> Iterator[_Solution]:
        """Solve for one cost after another, from the last solution and the rows near its margin.

        With dense rows, a large first cost is itself reached by way of smaller ones.
        """
        least_wanted = costs[0]
        while not is_sparse(self._rows) and costs[0] * (bounds @ self._squares) > _EASY_START:
            costs = [costs[0] / _COST_STEP, *costs]
        alpha, weights = np.zeros(len(y)), np.zeros(self._rows.shape[1], np.float32)
        bias, margins, upper = 0.0, np.zeros(len(y)), costs[0] * bounds
        last: _Solution | None = None
        signed_feature, spread = y * self._bias_feature, 0.0
        for last_cost, cost in zip([costs[0], *costs], costs, strict=False):
            # Stretch the solution as far as that improves the objective and the new bounds allow.
            linear = float(alpha.sum() - bias * (alpha @ signed_feature))
            quadratic = float(weights @ weights)
            room, at_bound, upper = cost / last_cost, alpha == upper, cost * bounds
            stretch = min(room, max(1.0, linear / quadratic)) if quadratic else 1.0
            alpha = np.where(at_bound & (stretch == room), upper, alpha * stretch)
            weights = weights * np.float32(stretch)
            working = (alpha > 0) & (alpha < upper)
            for _ in range(_MAX_ROUNDS):
                working |= _violators(alpha, upper, margins, -_NEAR * min(1.0, spread))
                bias_state = np.array([bias, alpha @ signed_feature, self._bias_rate(cost)])
                self._descend(
                    y, upper, working, alpha, weights, bias_state, _MAX_PASSES, slack=slack
                )
                bias = float(bias_state[0])
                scores = self._rows @ weights + bias * self._bias_feature
                margins, spread = y * scores, float(scores.std())
                if not (_violators(alpha, upper, margins, TOLERANCE) & ~working).any():
                    break
            if cost < least_wanted:
                continue
            found = _Solution(weights, bias, scores)
            if self._can_finish:
                found = last = self._finished(found, last, alpha, y, upper, slack)
            yield found

    def _finished(
        self,
        found: _Solution,
        last: _Solution | None,
        alpha: Floats,
        y: Floats,
        upper: Floats,
        slack: float,
    ) -> _Solution:
        """The descent's solution if its duality gap is small. Otherwise Newton's, if better."""

        def primal(solution: _Solution) -> float:
            return hinge_objective(solution.weights, solution.bias, y * solution.scores, upper)

        dual_bias = (alpha * y) @ self._bias_feature
        dual = alpha.sum() - (found.weights @ found.weights + dual_bias**2) / 2
        if dual >= (1 - (_ROUGH_GAP if slack else _CLOSE_GAP)) * primal(found):
            return found
        start = min(filter(None, (found, last)), key=primal)
        weights, bias = minimise(
            self._rows, self._bias_feature, y, upper, start.weights, start.bias
        )
        weights = weights.astype(np.float32)
        scores = self._rows @ weights + bias * self._bias_feature
        return min(found, _Solution(weights, bias, scores), key=primal)

    def _descend(
        self, y: Floats, upper: Floats, working: Booleans, *state: Any, slack: float
    ) -> None:
        problem = (*self._flat, None, self._squares, self._bias_feature, y, upper)
        descend(*problem, np.flatnonzero(working), *state, max(slack, _LEAST_SLACK))

    def _bias_rate(self, cost: float) -> float:
        """Steps cannot be longer than the cost, so under a small one the bias need not trail."""
        return min(1.0, _BIAS_CURVATURE * max(self._mean_square, 1 / cost) / self._bias_square)


def _violators(alpha: Floats, upper: Floats, margins: Floats, slack: float) -> Booleans:
    """The rows whose multiplier could move, and whose margin asks for that by over `slack`."""
    return ((alpha < upper) & (margins < 1 - slack)) | ((alpha > 0) & (margins > 1 + slack))
