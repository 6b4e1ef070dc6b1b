"""Linear SVMs by dual coordinate descent with shrinking (Hsieh et al. 2008).

Unlike LIBLINEAR it can start from an earlier solution, it can weight the columns anew for each
class without a copy of the matrix, and it has no global state, so classes can be fitted on threads
with one result.

The loops take a matrix as `data`, `columns` and `starts`, as in CSR. Numba compiles a version for
each use, without the branches for arguments that are None.
"""

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import every, larger, load, prefetch, single, smaller, store, where
from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse

TOLERANCE = 0.1  # LIBLINEAR's default
# With the hinge, a few rows go on moving long after the rest, such as copies with opposite labels.
_NEGLIGIBLE = TOLERANCE / 10
_ROWS_AHEAD = 3  # rows come in random order, so the processor cannot foresee them
_CACHE_LINE = 16  # in entries

_compiled = compiled(nogil=True, fastmath=True, error_model="numpy")


def flat_rows(rows: Matrix) -> tuple[Floats, Integers | None, Integers]:
    """A matrix as the loops take it: `data`, `columns` and `starts`. Dense rows have no columns."""
    if not is_sparse(rows):
        starts = np.arange(len(rows) + 1, dtype=np.uint64) * np.uint64(rows.shape[1])
        return np.ascontiguousarray(rows, np.float32).ravel(), None, starts
    columns = rows.indices.astype(np.int32, copy=False).view(np.uint32)
    return rows.data.astype(np.float32, copy=False), columns, rows.indptr.astype(np.uint64)


@_compiled
def multiply_rows(
    data: Floats,
    columns: Integers,
    starts: Integers,
    weights: Floats,
    products: Floats,
    squared: bool = False,
) -> None:
    """Fill `products` with each sparse row's inner product with the weights, which may be lanes.

    With `squared`, the row's values are squared first.
    """
    for i in range(len(products)):
        product = np.float32(0)
        for entry in range(starts[i], starts[i + 1]):
            value = data[entry] * data[entry] if squared else data[entry]
            product += value * load(weights, columns[entry])
        store(products, i, product)


@_compiled
def descend(
    data: Floats,
    columns: Integers | None,
    starts: Integers,
    squared_scale: Floats | None,
    lengths: Floats,
    bias_feature: Floats | None,
    y: Floats,
    costs: Floats,
    order: Integers,
    alpha: Floats,
    weights: Floats,
    bias_state: Floats,
    max_passes: int,
    slack: float,
    scaled_squares: Floats | None = None,
) -> None:
    """Improve `alpha`, `weights` and the bias on the rows in `order`.

    With `bias_feature`, the loss is the hinge, and `lengths` holds squared lengths. Without, it is
    the squared hinge, and each row is multiplied by its entry in `lengths`. The rows, with any
    `squared_scale` on their columns, then have unit length, or else that of `scaled_squares`.

    `bias_state` holds the bias and, for the hinge, the sum of y * alpha * `bias_feature` and a
    rate. At the optimum the bias equals that sum. A rate below one lets it trail the sum, as in the
    method of multipliers, which allows longer steps.

    If `costs`, `alpha`, `weights` and `bias_state` have a column for each lane, one reading of a
    row serves that many SVMs. So may `y`, `lengths`, `squared_scale` and `scaled_squares`.

    It ends when no row violates the optimality conditions by more than `TOLERANCE`. The worst of
    many rows takes ever more passes to get there, so the hinge also ends when the support vectors'
    mean violation is under `slack`.
    """
    bias, bias_sum, bias_rate = load(bias_state, 0), load(bias_state, 1), load(bias_state, 2)
    active, largest_before, smallest_before, state = len(order), 1e30, -1e30, 1
    supports = 0 * bias
    if bias_feature is not None:
        for i in order:
            supports += where(load(alpha, i) > 0, 1.0, 0.0)
    for _ in range(max_passes):
        is_whole = active == len(order)
        for place in range(active - 1, 0, -1):
            state = state * 48271 % 2147483647
            other = np.uint32(state) % np.uint32(place + 1)
            order[place], order[other] = order[other], order[place]
        largest, smallest, violations, place = -1e30, 1e30, 0 * bias, 0
        while place < active:
            if place + 2 * _ROWS_AHEAD < active:
                ahead = order[place + _ROWS_AHEAD]
                prefetch(alpha, ahead)
                prefetch(costs, ahead)
                prefetch(y, ahead)
                prefetch(lengths, ahead)
                if bias_feature is not None:
                    prefetch(bias_feature, ahead)
                prefetch(starts, order[place + 2 * _ROWS_AHEAD])
                for entry in range(starts[ahead], starts[ahead + 1], np.uint64(_CACHE_LINE)):
                    prefetch(data, entry)
                    if columns is not None:
                        prefetch(columns, entry)
            i = order[place]
            start, end, own, cost = starts[i], starts[i + 1], load(alpha, i), load(costs, i)
            sign, product = load(y, i), np.float32(0)
            for entry in range(start, end):
                column = entry - start if columns is None else columns[entry]
                product += data[entry] * load(weights, column)
            if bias_feature is None:
                row_scale, ridge, bound = load(lengths, i), 0.5 / cost, 1e30
                gradient = sign * (product * row_scale + bias) - 1 + ridge * own
                if scaled_squares is None:
                    curvature = where(row_scale > 0, 2.0, 1.0) + ridge
                else:
                    curvature = load(scaled_squares, i) + 1 + ridge
            else:
                row_scale, bound = 1.0, cost
                gradient = sign * (product + bias * bias_feature[i]) - 1
                curvature = lengths[i] + bias_rate * bias_feature[i] * bias_feature[i]
            is_lowest, is_highest = own == 0, own == bound
            is_held = (is_lowest & (gradient > 0)) | (is_highest & (gradient < 0))
            projected = where(is_held, 0.0, gradient)
            is_settled = (is_lowest & (gradient > largest_before)) | (
                is_highest & (gradient < smallest_before)
            )
            if bias_feature is not None:
                is_settled = is_settled | (larger(projected, 0 - projected) < _NEGLIGIBLE)
            if every(is_settled):
                active -= 1  # set aside until the last check
                order[place], order[active] = order[active], i
                continue
            place += 1
            largest, smallest = larger(largest, projected), smaller(smallest, projected)
            if every(projected == 0):
                continue
            target = larger(own - gradient / curvature, 0.0)
            if bias_feature is None:
                change = target - own
                store(alpha, i, own + change)
                bias += change * sign
            else:
                target = smaller(target, bound)
                change = target - own
                store(alpha, i, target)
                violations += larger(projected, 0 - projected)
                supports += where(is_lowest, 1.0, 0.0) - where(target == 0, 1.0, 0.0)
                bias_sum += change * sign * bias_feature[i]
                bias += change * sign * bias_feature[i] * bias_rate
            step = single(change * sign * row_scale)
            for entry in range(start, end):
                column = entry - start if columns is None else columns[entry]
                if squared_scale is None:
                    move = step * data[entry]
                else:
                    move = step * data[entry] * load(squared_scale, column)
                store(weights, column, load(weights, column) + move)
        gap = largest - smallest
        if bias_feature is not None:
            drift = bias_rate * (bias_sum - bias)
            bias += drift
            # Equal gradients are optimal only if they are zero.
            worst = larger(largest, 0.0) - smaller(smallest, 0.0)
            gap = where(violations < slack * supports, 0.0, worst) + larger(drift, 0 - drift)
        store(bias_state, 0, bias)
        if not every(gap <= TOLERANCE):
            largest_before = where(largest > 0, largest, 1e30)
            smallest_before = where(smallest < 0, smallest, -1e30)
        elif active == len(order) or (bias_feature is not None and is_whole):
            return
        else:
            active, largest_before, smallest_before = len(order), 1e30, -1e30
