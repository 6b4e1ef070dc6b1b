"""From any model's scores to probabilities, by a regression on its held-out texts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, logit

from conceptbag.arrays.matrices import Floats, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import (
    LISTED,
    best_in_rows,
    keeping,
    row_maxima,
    row_numbers,
    values_at,
)
from conceptbag.learn.rules.held_out_scores import LIKELIEST_KEPT, HeldOutScores

_SUREST = 1e-7
_LARGEST_MARGIN = 20.0
# How far the regression is expected to move its shared slope and bias, and each class's own.
_SPREADS_OF_PROBABILITIES = (0.4, 0.1, 1e-3, 0.1)
_SPREADS_OF_MARGINS = (10.0, 10.0, 0.5, 0.7)
# Probabilities are calibrated already. To fit them again only adds noise, unless classes are large
# and the loss shows that they are off, as they can be where the model is weak.
_ENOUGH_EXAMPLES, _CLEAR_GAIN = 40, 1.0


@dataclass(frozen=True)
class Calibration:
    """A slope and a bias for each class, on the scale of log odds."""

    exclusive: bool  # every text has exactly one class
    takes_margins: bool  # and not probabilities
    slopes: Floats
    biases: Floats

    @classmethod
    def unfitted(cls, classes: int, exclusive: bool, takes_margins: bool) -> Self:
        return cls(exclusive, takes_margins, np.ones(classes), np.zeros(classes))

    def fitted(self, held_out: HeldOutScores) -> "Calibration":
        is_large = len(held_out.rows) >= _ENOUGH_EXAMPLES * len(self.slopes)
        if not (self.takes_margins or (self.exclusive and is_large)):
            return self
        # A true class is saved however low it scored, which would flatter the low scores.
        scores = self._log_odds(best_in_rows(held_out.scores, LIKELIEST_KEPT))
        truth, rows = values_at(held_out.labels, scores).astype(float), row_numbers(scores)
        labels_in_row = np.bincount(rows, truth, scores.shape[0])[rows]
        classes, columns = scores.shape[1], scores.indices
        spreads = _SPREADS_OF_MARGINS if self.takes_margins else _SPREADS_OF_PROBABILITIES
        scales = np.repeat(spreads, [1, 1, classes, classes])

        def moved(steps: Floats) -> Calibration:
            slope, bias, slopes, biases = np.split(steps * scales, [1, 2, 2 + classes])
            return replace(self, slopes=1 + slope + slopes, biases=bias + biases)

        def loss_and_gradient(steps: Floats) -> tuple[float, Floats]:
            chances = moved(steps)._chances(scores).clip(1e-300, 1 - 1e-16)
            loss = -truth @ np.log(chances)
            if self.exclusive:
                errors = chances * labels_in_row - truth
            else:
                errors, loss = chances - truth, loss - (1 - truth) @ np.log1p(-chances)
            by_slope = np.bincount(columns, errors * scores.data, classes)
            by_bias = np.bincount(columns, errors, classes)
            gradient = np.concatenate([[by_slope.sum(), by_bias.sum()], by_slope, by_bias])
            return loss + steps @ steps / 2, gradient * scales + steps

        start, options = np.zeros(len(scales)), {"maxiter": 100, "ftol": 1e-8}
        best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
        is_clear = loss_and_gradient(start)[0] - best.fun > _CLEAR_GAIN
        return moved(best.x) if self.takes_margins or is_clear else self

    def __call__(self, scores: Matrix) -> Matrix:
        """Sparse probabilities, texts by classes, from dense scores or a shortlist."""
        scores = self._log_odds(_as_shortlist(scores))
        chances = with_values(scores, self._chances(scores).astype(np.float32))
        return keeping(chances, chances.data > _SUREST)

    def _log_odds(self, scores: Matrix) -> Matrix:
        values = scores.data.astype(float)
        if self.takes_margins:
            return with_values(scores, values.clip(-_LARGEST_MARGIN, _LARGEST_MARGIN))
        values = values.clip(_SUREST**2, 1 - _SUREST)
        return with_values(scores, np.log(values) if self.exclusive else logit(values))

    def _chances(self, log_odds: Matrix) -> Floats:
        values = self.slopes[log_odds.indices] * log_odds.data + self.biases[log_odds.indices]
        if not self.exclusive:
            return expit(values)
        odds, rows = np.exp(values - row_maxima(log_odds, values)), row_numbers(log_odds)
        return odds / np.bincount(rows, odds)[rows]


def _as_shortlist(scores: Matrix) -> Matrix:
    if is_sparse(scores) or scores.shape[1] > LISTED:
        return best_in_rows(scores, LISTED)
    return with_values(csr_array(np.ones(scores.shape, bool)), scores.ravel())
