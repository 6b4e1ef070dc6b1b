"""AdaBoost over decision stumps, and the stump alone (Täckström 2005, §4.4)."""

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.learn.class_model import ClassModel, decide, stumps_model
from conceptbag.learn.stumps import SortedColumns, Stump
from conceptbag.learn.trainer import BestOf
from conceptbag.learn.tuning.grids import Point
from conceptbag.settings.learner import Learner

_LEAST_ERROR = 1e-10  # keeps the vote of a faultless stump finite


class StumpTrainer:
    """Scores a row by its leaf's weight of positives less that of negatives, from -1 to 1."""

    def __init__(self, rows: Matrix) -> None:
        self._rows, self._columns = rows, SortedColumns(rows)

    def coarse_grid(self) -> list[Point]:
        return [Point()]

    def default_point(self) -> Point:
        return Point()

    def fine_grid(self, best: Point) -> list[Point]:
        return []

    def scores(
        self, positive: Booleans, weights: Floats, path: list[Point], best_of: BestOf | None = None
    ) -> Floats:
        return decide(self.fit(positive, weights, path[0]), self._rows, None)[None, :]

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel:
        stump = self._columns.best_stump(positive, weights)
        return _model([stump], [_leaf_margins(stump, positive, weights)])


class AdaBoostTrainer(StumpTrainer):
    """AdaBoost, as in algorithm 3 of the thesis."""

    def __init__(self, rows: Matrix, rounds: int) -> None:
        super().__init__(rows)
        self._rounds = rounds

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel:
        stumps, votes = [], []
        for _ in range(self._rounds):
            weights = weights / weights.sum()
            stump = self._columns.best_stump(positive, weights)
            accepts = _leaf_margins(stump, positive, weights) > 0
            wrong = (stump.is_above & accepts[0] | ~stump.is_above & accepts[1]) != positive
            error = max((weights * wrong).sum(), _LEAST_ERROR)
            alpha = np.log((1 - error) / error) / 2
            stumps.append(stump)
            votes.append(np.where(accepts, alpha, -alpha))
            if error == _LEAST_ERROR or error >= 0.5:
                break
            weights = weights * np.exp([-alpha, alpha]).take(wrong)
        return _model(stumps, votes)


def _leaf_margins(stump: Stump, positive: Booleans, weights: Floats) -> Floats:
    """The share of positives less that of negatives: above the cut, and then below it."""
    sums = np.bincount(2 * ~stump.is_above + positive, weights, 4).reshape(2, 2)
    totals = sums[:, 0] + sums[:, 1]
    return (sums[:, 1] - sums[:, 0]) / np.where(totals > 0, totals, 1)


def _model(stumps: list[Stump], votes: list[Floats]) -> ClassModel:
    features, cuts = np.array([s.feature for s in stumps]), np.array([s.cut for s in stumps])
    return stumps_model(features, cuts, *np.array(votes).T)


def trainer(rows: Matrix, learner: Learner, seed: int) -> StumpTrainer:
    return StumpTrainer(rows) if learner.kind == "stump" else AdaBoostTrainer(rows, learner.rounds)
