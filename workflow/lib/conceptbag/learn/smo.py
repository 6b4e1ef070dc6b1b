"""The SVM dual on a shared Gram matrix, by sequential minimal optimisation, warm-started along C.

The variables are coef = y * alpha, between `low` and `high`, summing to zero. `residual` is y minus
the kernel expansion, without the bias. At the optimum no variable that can rise has a larger
residual than one that can fall. Pairs are chosen as in LIBSVM (Fan, Chen and Lin 2005).

A row of weight zero takes no part in the fit, but its residual is kept up, so the scores of an
inner fold come with the solution.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from conceptbag.compiling import compiled
from conceptbag.matrices import Floats, Integers

TOLERANCE = 1e-3  # LIBSVM's default

_intrinsic: Any = intrinsic  # callers leave out its first argument, which the stubs do not say
_compiled = compiled(fastmath=True, error_model="numpy")
_BARRED = np.float32(1e30)
_LEAST_CURVATURE = np.float32(1e-12)
_MAX_ROUNDS = 400
_STEPS_A_ROUND = 50_000
_FIRST_STEPS = 150  # on all variables, before a working set is chosen


@_intrinsic
def _sort_key(context: Any, value: Any, index: Any, index_mask: Any) -> Any:
    """An int32 that orders like a float32 and has an index in its low bits.

    The largest key gives the argmax, in a loop that the compiler can vectorise.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int32 = ir.IntType(32)
        bits = builder.bitcast(arguments[0], int32)
        flip = builder.lshr(builder.ashr(bits, int32(31)), int32(1))
        high = builder.and_(builder.xor(bits, flip), builder.not_(arguments[2]))
        return builder.or_(high, builder.trunc(arguments[1], int32))

    return types.int32(types.float32, types.int64, types.int32), generate


@_compiled
def _optimise(
    gram: Floats, diagonal: Floats, coef: Floats, low: Floats, high: Floats, residual: Floats,
    tolerance: float, max_steps: int,
) -> None:  # fmt: skip
    """Improve `coef` in place. `residual` is float32, and centred near the bias for precision."""
    n = len(coef)
    mask = np.int32(1)
    while mask < n:
        mask = np.int32(2 * mask + 1)
    no_rise = np.where(coef < high, np.float32(0), _BARRED)
    no_fall = np.where(coef > low, np.float32(0), _BARRED)
    lowest_key = np.int32(-(2**31))
    i, j, move = 0, 0, np.float32(0)
    for _ in range(max_steps):
        row_i, row_j = gram[i], gram[j]
        level = residual[j] + move * (row_j[j] - row_i[j]) if move > 0 else np.float32(0)
        best = lowest_key
        for t in range(n):
            residual[t] -= move * (row_i[t] - row_j[t])
            best = max(best, _sort_key(residual[t] - level - no_rise[t], t, mask))
        i = int(best & mask)
        row_i, top, own = gram[i], residual[i] - no_rise[i], diagonal[i]
        best = widest = lowest_key
        for t in range(n):
            gap = max(top - residual[t] - no_fall[t], np.float32(0))
            curvature = max(own + diagonal[t] - row_i[t] - row_i[t], _LEAST_CURVATURE)
            best = max(best, _sort_key(gap * gap / curvature, t, mask))
            widest = max(widest, _sort_key(gap, t, mask))
        j = int(widest & mask)
        if top - residual[j] - no_fall[j] < tolerance:
            return
        j = int(best & mask)
        curvature = max(own + diagonal[j] - row_i[j] - row_i[j], _LEAST_CURVATURE)
        room_i, room_j = high[i] - coef[i], coef[j] - low[j]
        step = min((top - residual[j]) / curvature, room_i, room_j)
        coef[i] = high[i] if step >= room_i else coef[i] + step
        coef[j] = low[j] if step >= room_j else coef[j] - step
        for t in (i, j):
            no_rise[t] = 0 if coef[t] < high[t] else _BARRED
            no_fall[t] = 0 if coef[t] > low[t] else _BARRED
        move = np.float32(step)


@_compiled
def _gap_and_bias(coef: Floats, low: Floats, high: Floats, residual: Floats) -> tuple[float, float]:
    """How far the solution is from optimal, and its bias as LIBSVM takes it."""
    top, bottom, total, free = -1e30, 1e30, 0.0, 0
    for t in range(len(coef)):
        rises, falls = coef[t] < high[t], coef[t] > low[t]
        top = max(top, residual[t] if rises else -1e30)
        bottom = min(bottom, residual[t] if falls else 1e30)
        total += residual[t] if rises and falls else 0.0
        free += rises and falls
    return top - bottom, total / free if free else (top + bottom) / 2


@_compiled
def _working_set(
    coef: Floats, low: Floats, high: Floats, residual: Floats, bias: float, margin: float
) -> Integers:
    """The variables that violate optimality, or come within a margin of it."""
    chosen, count = np.empty(len(coef), np.int64), 0
    for t in range(len(coef)):
        chosen[count] = t
        count += ((coef[t] < high[t]) & (residual[t] > bias - margin)) | (
            (coef[t] > low[t]) & (residual[t] < bias + margin)
        )
    return chosen[:count]


@_compiled
def _solve(
    gram: Floats, diagonal: Floats, coef: Floats, low: Floats, high: Floats, residual: Floats
) -> float:
    """Improve `coef` and the exact `residual` in place, and return the bias.

    Long fits turn to a small working set, whose part of the Gram matrix stays in the cache.
    """
    n = len(coef)
    for turn in range(_MAX_ROUNDS):
        gap, bias = _gap_and_bias(coef, low, high, residual)
        if gap < TOLERANCE:
            break
        before = coef.copy()
        rows = _working_set(coef, low, high, residual, bias, min(gap / 2, 0.1) + 0.02)
        size = len(rows)
        if 2 * size > n or turn == 0:
            steps = _FIRST_STEPS if turn == 0 else n // 2
            centred = (residual - bias).astype(np.float32)
            _optimise(gram, diagonal, coef, low, high, centred, 0.9 * TOLERANCE, steps)
        else:
            part = np.empty((size, size), np.float32)
            for a in range(size):
                row = gram[rows[a]]
                for b in range(size):
                    part[a, b] = row[rows[b]]
            own, centred = coef[rows], (residual[rows] - bias).astype(np.float32)
            tolerance = max(0.9 * TOLERANCE, 0.1 * gap)
            _optimise(
                part, diagonal[rows], own, low[rows], high[rows], centred, tolerance, _STEPS_A_ROUND
            )
            coef[rows] = own
        for s in range(n):
            change, row = coef[s] - before[s], gram[s]
            if change != 0:
                for t in range(n):
                    residual[t] -= change * row[t]
    return _gap_and_bias(coef, low, high, residual)[1]


@_compiled
def solve_path(
    gram: Floats, y: Floats, weights: Floats, costs: Floats
) -> tuple[Floats, Floats, Floats]:
    """Solve for each of the rising costs, where row i has the bound `cost * weights[i]`.

    Returns the last solution's coefficients, each bias, and each solution's score for every row.
    """
    n = len(y)
    diagonal = np.diag(gram).copy()
    coef, residual = np.zeros(n), y.copy()
    low, high = np.zeros(n), np.zeros(n)
    biases, scores = np.empty(len(costs)), np.empty((len(costs), n), np.float32)
    for step, cost in enumerate(costs):
        # Stretch the last solution as far as that improves the objective and the new bounds allow.
        linear = quadratic = 0.0
        for t in range(n):
            linear += coef[t] * y[t]
            quadratic += coef[t] * (y[t] - residual[t])
        room = cost / costs[step - 1] if step else 1.0
        stretch = room if linear >= room * quadratic else max(1.0, linear / quadratic)
        for t in range(n):
            bound = y[t] * cost * weights[t]
            at_bound = (
                stretch == room and coef[t] != 0 and (coef[t] == low[t] or coef[t] == high[t])
            )
            low[t], high[t] = min(bound, 0.0), max(bound, 0.0)
            coef[t] = bound if at_bound else coef[t] * stretch
            residual[t] = y[t] - stretch * (y[t] - residual[t])
        biases[step] = _solve(gram, diagonal, coef, low, high, residual)
        for t in range(n):
            scores[step, t] = y[t] - residual[t] + biases[step]
    return coef, biases, scores
