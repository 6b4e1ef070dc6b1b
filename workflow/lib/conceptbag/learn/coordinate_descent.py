"""A linear SVM with squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Unlike LIBLINEAR it can weight the columns anew for each class without a copy of the matrix's
structure, and it has no global state, so classes can be fitted on threads with one result.
"""

import numpy as np

from conceptbag.compiling import compiled
from conceptbag.matrices import Booleans, Floats, Integers, Matrix

_TOLERANCE = 0.1  # LIBLINEAR's default
_MAX_PASSES = 60


def fit_linear_svm(
    rows: Matrix, column_scale: Floats, positive: Booleans, costs: Floats
) -> tuple[Floats, float]:
    """Weights and bias, for the sparse rows with their columns scaled and then made unit length.

    A row whose cost is zero is left out.
    """
    return _descend(
        rows.data.astype(np.float32, copy=False),
        rows.indices.astype(np.int32, copy=False).view(np.uint32),
        rows.indptr.astype(np.uint64),
        column_scale.astype(np.float32, copy=False),
        np.where(positive, 1.0, -1.0),
        costs.astype(np.float64),
    )


@compiled(nogil=True, fastmath=True, error_model="numpy")
def _descend(
    data: Floats, columns: Integers, starts: Integers, scale: Floats, y: Floats, costs: Floats
) -> tuple[Floats, float]:
    n = len(y)
    squared_scale = scale * scale
    inverse_length = np.zeros(n)
    order = np.flatnonzero(costs)
    for i in order:
        square = np.float32(0)
        for entry in range(starts[i], starts[i + 1]):
            square += data[entry] * data[entry] * squared_scale[columns[entry]]
        inverse_length[i] = 1 / np.sqrt(square) if square > 0 else 0.0
    # The weights times the column scale, so that a score needs only the unscaled row.
    weights, bias = np.zeros(len(scale), np.float32), 0.0
    alpha = np.zeros(n)
    active, largest_before, state = len(order), 1e30, 1
    for _ in range(_MAX_PASSES):
        for place in range(active - 1, 0, -1):
            state = state * 48271 % 2147483647
            other = state % (place + 1)
            order[place], order[other] = order[other], order[place]
        largest, smallest, place = -1e30, 1e30, 0
        while place < active:
            i = order[place]
            product = np.float32(0)
            for entry in range(starts[i], starts[i + 1]):
                product += data[entry] * weights[columns[entry]]
            ridge = 0.5 / costs[i]
            gradient = y[i] * (product * inverse_length[i] + bias) - 1 + ridge * alpha[i]
            if alpha[i] == 0 and gradient > largest_before:  # set aside until the last check
                active -= 1
                order[place], order[active] = order[active], i
                continue
            projected = gradient if alpha[i] > 0 else min(gradient, 0.0)
            largest, smallest = max(largest, projected), min(smallest, projected)
            if projected != 0:
                curvature = (2.0 if inverse_length[i] > 0 else 1.0) + ridge
                change = max(alpha[i] - gradient / curvature, 0.0) - alpha[i]
                alpha[i] += change
                bias += change * y[i]
                step = np.float32(change * y[i] * inverse_length[i])
                for entry in range(starts[i], starts[i + 1]):
                    weights[columns[entry]] += step * data[entry] * squared_scale[columns[entry]]
            place += 1
        if largest - smallest > _TOLERANCE:
            largest_before = largest if largest > 0 else 1e30
        elif active == len(order):
            break
        else:
            active, largest_before = len(order), 1e30
    return weights, bias
