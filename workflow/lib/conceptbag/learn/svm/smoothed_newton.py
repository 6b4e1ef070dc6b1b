"""A linear SVM on few features, by Newton's method on a rounded hinge (Chapelle 2007).

Coordinate descent needs about C times a row's squared length in passes where the classes overlap.
On raw counts that can be thousands, and what it has before then is no use. This needs a few steps.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from conceptbag.arrays.matrices import Floats, Matrix, dense

MOST_FEATURES = 1500  # each step factorises a square of this size
_WIDTHS = (1.0, 0.1)  # of the hinge's rounded part. The wider one leads quickly to the other.
_MAX_STEPS = 50
_LINE_STEPS = 12
_SETTLED = 1e-4  # what a step can still gain, as a share of the objective


def hinge_objective(weights: Floats, bias: float, margins: Floats, upper: Floats) -> float:
    """The SVM's primal objective. `upper` is each row's cost."""
    return float((weights @ weights + bias**2) / 2 + upper @ np.maximum(1 - margins, 0))


def minimise(
    rows: Matrix, bias_feature: Floats, y: Floats, upper: Floats, weights: Floats, bias: float
) -> tuple[Floats, float]:
    """The weights and the penalised bias, from a start. `upper` is each row's cost."""
    point = np.append(weights, bias).astype(np.float64)

    def margins_of(vector: Floats) -> Floats:
        return y * (rows @ vector[:-1].astype(rows.dtype) + vector[-1] * bias_feature)

    margins = margins_of(point)
    for width in _WIDTHS:
        for _ in range(_MAX_STEPS):
            slopes = _slopes(margins, width)
            pulls = y * upper * slopes
            gradient = point - np.append(pulls.astype(rows.dtype) @ rows, pulls @ bias_feature)
            bent = np.flatnonzero((slopes > 0) & (slopes < 1) & (upper > 0))
            near = np.column_stack([dense(rows[bent]), bias_feature[bent]])
            near *= np.sqrt(upper[bent] / width)[:, None]
            direction = -_solve_ridge(near, gradient)
            objective = hinge_objective(point[:-1], point[-1], margins, upper)
            if -gradient @ direction < _SETTLED * objective:
                break
            moves = margins_of(direction)
            step = _best_step(point, direction, margins, moves, upper, width)
            point, margins = point + step * direction, margins + step * moves
    return point[:-1], float(point[-1])


def _solve_ridge(rows: Floats, target: Floats) -> Floats:
    """Solve (rowsᵀ rows + I) x = target. With few rows, Woodbury's identity is the quicker way."""
    if len(rows) < len(target):
        return target - _solve_ridge(rows.T, rows @ target) @ rows if len(rows) else target
    return cho_solve(cho_factor(rows.T @ rows + np.eye(len(target)), check_finite=False), target)


def _slopes(margins: Floats, width: float) -> Floats:
    """How steeply each row's loss falls with its margin, from 0 to 1."""
    return np.clip((1 - margins) / width + 0.5, 0, 1)


def _best_step(
    point: Floats, direction: Floats, margins: Floats, moves: Floats, upper: Floats, width: float
) -> float:
    """Where the objective stops falling, up to a whole step, by halving on a log scale."""
    weighted, low, high, step = upper * moves, 1e-9, 1.0, 1.0
    for _ in range(_LINE_STEPS):
        pull = weighted @ _slopes(margins + step * moves, width)
        if (point + step * direction) @ direction > pull:
            high = step
        elif (low := step) == 1:
            break
        step = (low * high) ** 0.5
    return low
