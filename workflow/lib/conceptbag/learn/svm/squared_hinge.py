"""Linear SVMs with the squared hinge loss, for up to sixteen classes in one reading of the rows."""

import numpy as np

from conceptbag.arrays.lanes import LANES, aligned_zeros
from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.learn.svm.coordinate_descent import descend, flat_rows, multiply_rows

# The more rows there are, the more one pass learns. These are the rows to visit in all.
_VISITS = 60_000
_FEWEST_PASSES, _MOST_PASSES = 10, 60  # with fewer, many near-copies are not learned in full
_AVERAGED_POINTS = 16
_OVERSHOOT = 1.4  # steps this much longer than the best for one row reach the optimum sooner
_ROWS_FOR_UNIT_BIAS = 10_000


def fit_linear_svms(
    rows: Matrix, column_scales: Floats, positive: Booleans, costs: Floats
) -> tuple[Floats, Floats]:
    """Weights (columns by classes) and biases, for sparse rows that are scaled to unit length.

    The other arguments have a column for each class. A class's `column_scales` come before the
    scaling to unit length, and are multiplied into its weights. A row of no cost is left out.

    Each step of the descent jolts the bias and the weights of common terms, and they take dozens
    of passes to settle. Their mean over the last pass is as accurate after a few.

    A bias whose feature is as long as the rows takes half of each step. Many rows fix the bias
    whatever its penalty, so they are stretched beside it, and their costs lowered to match.
    """
    flat, order = flat_rows(rows), np.flatnonzero(costs.any(axis=1))
    squared_scales = _in_lanes(np.square(column_scales))
    stretch = max(1, len(costs) / _ROWS_FOR_UNIT_BIAS) ** 0.5
    factors = stretch * _inverse_lengths(rows, squared_scales)
    weights, bias = aligned_zeros(rows.shape[1], LANES), aligned_zeros(3, LANES)
    problem = {
        "squared_scale": squared_scales,
        "lengths": factors,
        "scaled_squares": (factors > 0) * np.float32(stretch**2 / _OVERSHOOT),
        "bias_feature": None,
        "y": _in_lanes(np.where(positive, np.float32(1), np.float32(-1))),
        "costs": _in_lanes(costs / stretch**2),
        "alpha": aligned_zeros(len(costs), LANES),
        "weights": weights,
        "bias_state": bias,
        "slack": 0.0,
    }
    passes = int(np.clip(_VISITS // len(costs), _FEWEST_PASSES, _MOST_PASSES))
    descend(*flat, order=order, max_passes=passes - 1, **problem)
    weight_sum, bias_sum = np.zeros_like(weights), np.zeros(LANES, np.float32)
    for part in np.array_split(np.random.default_rng(0).permutation(order), _AVERAGED_POINTS):
        descend(*flat, order=part, max_passes=1, **problem)
        weight_sum += weights
        bias_sum += bias[0]
    classes, share = positive.shape[1], 1 / _AVERAGED_POINTS
    return share * stretch * weight_sum[:, :classes], share * bias_sum[:classes]


def _in_lanes(columns: Floats) -> Floats:
    """The spare lanes repeat the last column, so that they end when it does."""
    lanes = aligned_zeros(len(columns), LANES)
    lanes[:, : columns.shape[1]], lanes[:, columns.shape[1] :] = columns, columns[:, -1:]
    return lanes


def _inverse_lengths(rows: Matrix, squared_scales: Floats) -> Floats:
    """Rows by lanes: one over the length of the scaled row, or zero if it has none."""
    squares = aligned_zeros(rows.shape[0], LANES)
    multiply_rows(*flat_rows(rows), squared_scales, squares, squared=True)
    return np.divide(1, np.sqrt(squares), out=squares, where=squares > 0)
