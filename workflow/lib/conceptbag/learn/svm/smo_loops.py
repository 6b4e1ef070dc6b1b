"""The compiled loops of `smo`, whose terms they use.

None calls another, and none makes an array, which keeps their first compilation short.
"""

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import (
    LANES,
    every,
    larger,
    load,
    smaller,
    store,
    tag_of_largest,
    tagged,
    where,
)
from conceptbag.arrays.matrices import Booleans, Floats, Integers

_compiled = compiled(fastmath=True, error_model="numpy", no_cfunc_wrapper=True)
_BARRED = 1e30
_LEAST_CURVATURE = 1e-12


@_compiled
def survey(
    y: Floats, expansion: Floats, coef: Floats, low: Floats, high: Floats
) -> tuple[float, float, float]:
    """How far the solution is from optimal, its bias as LIBSVM takes it, and its scores' spread."""
    top, bottom, total, free, used, mean, square = -_BARRED, _BARRED, 0.0, 0.0, 0.0, 0.0, 0.0
    for t in range(len(y)):
        residual, rises, falls = y[t] - expansion[t], coef[t] < high[t], coef[t] > low[t]
        top = larger(top, where(rises, residual, -_BARRED))
        bottom = smaller(bottom, where(falls, residual, _BARRED))
        total += where(rises & falls, residual, 0.0)
        free += where(rises & falls, 1.0, 0.0)
        score = where(rises | falls, expansion[t], 0.0)
        used += where(rises | falls, 1.0, 0.0)
        mean += score
        square += score * score
    spread = larger(square / used - (mean / used) * (mean / used), 0.0) ** 0.5
    return top - bottom, where(free > 0, total / larger(free, 1.0), (top + bottom) / 2), spread


@_compiled
def enlist(
    y: Floats,
    expansion: Floats,
    coef: Floats,
    low: Floats,
    high: Floats,
    bias: float,
    margin: float,
    wanted: Booleans,
    is_member: Booleans,
    members: Integers,
    copied: Integers,
    size: int,
) -> int:
    """Add the rows that are within a margin of violating optimality to the working set.

    Returns its new size, or zero if they are too many. A set that is mostly idle is begun anew.
    """
    count = newcomers = 0
    for t in range(len(y)):
        excess = y[t] - expansion[t] - bias
        wanted[t] = ((coef[t] < high[t]) & (excess > -margin)) | (
            (coef[t] > low[t]) & (excess < margin)
        )
        count += wanted[t]
        newcomers += wanted[t] > is_member[t]
    if size + newcomers > len(members) or size + newcomers > count + count // 2:
        for place in range(size):
            is_member[members[place]] = False
        size = 0
    if count > len(members):
        return 0
    for t in range(len(y)):
        if wanted[t] > is_member[t]:
            members[size], copied[size], is_member[t] = t, 0, True
            size += 1
    return size


@_compiled
def optimise(
    gram: Floats,
    diagonal: Floats,
    part: Floats,
    members: Integers,
    copied: Integers,
    scratch: Floats,
    y: Floats,
    expansion: Floats,
    coef: Floats,
    low: Floats,
    high: Floats,
    bias: float,
    tolerance: float,
    max_steps: int,
) -> None:
    """Improve the members' `coef` in place, a pair at a time.

    `part` is the Gram matrix of the members. A row of it is copied only when a step needs it, and
    `copied` says how far. The loops run on float32 residuals, centred on the bias for precision.
    """
    size = len(members)
    groups, stride = (size + LANES - 1) // LANES, part.shape[1] // LANES
    # The first group of each row of `scratch`. A barrier keeps a variable from being chosen.
    residuals, diagonals, rise_barriers, fall_barriers = 0, 1, 2, 3
    length = scratch.shape[1] // LANES
    for place in range(size):
        t = members[place]
        scratch[residuals, place] = y[t] - expansion[t] - bias
        scratch[diagonals, place] = diagonal[t]
        scratch[rise_barriers, place] = where(coef[t] < high[t], 0.0, _BARRED)
        scratch[fall_barriers, place] = where(coef[t] > low[t], 0.0, _BARRED)
    for place in range(size, groups * LANES):
        scratch[residuals, place] = scratch[diagonals, place] = 0
        scratch[rise_barriers, place] = scratch[fall_barriers, place] = _BARRED
    tag_mask = LANES - 1
    while tag_mask < size:
        tag_mask = 2 * tag_mask + 1
    i = j = np.uint32(0)
    step = level = 0.0
    for _ in range(max_steps):
        # Apply the last step, and find the variable that most wants to rise.
        best = -_BARRED
        for g in range(groups):
            residual = load(scratch, g) - step * (
                load(part, i * stride + g) - load(part, j * stride + g)
            )
            store(scratch, g, residual)
            urge = residual - level - load(scratch, rise_barriers * length + g)
            best = larger(best, tagged(urge, g, tag_mask))
        i = tag_of_largest(best, tag_mask)
        if i >= size:
            return
        row_i = members[i]
        for place in range(copied[i], np.uint32(size)):
            part[i, place] = gram[row_i, members[place]]
        copied[i] = size
        # Its partner is the one whose step gains most.
        top, own = scratch[residuals, i] - scratch[rise_barriers, i], scratch[diagonals, i]
        best = widest = 0.0
        for g in range(groups):
            gap = larger(top - load(scratch, g) - load(scratch, fall_barriers * length + g), 0.0)
            curvatures = (
                own + load(scratch, diagonals * length + g) - 2 * load(part, i * stride + g)
            )
            best = larger(
                best, tagged(gap * gap / larger(curvatures, _LEAST_CURVATURE), g, tag_mask)
            )
            widest = larger(widest, gap)
        if every(widest < tolerance):
            return
        j = tag_of_largest(best, tag_mask)
        row_j = members[j]
        for place in range(copied[j], np.uint32(size)):
            part[j, place] = gram[row_j, members[place]]
        copied[j] = size
        curvature = larger(own + scratch[diagonals, j] - 2.0 * part[i, j], _LEAST_CURVATURE)
        room_i, room_j = high[row_i] - coef[row_i], coef[row_j] - low[row_j]
        step = smaller((top - scratch[residuals, j]) / curvature, smaller(room_i, room_j))
        coef[row_i] = where(step >= room_i, high[row_i], coef[row_i] + step)
        coef[row_j] = where(step >= room_j, low[row_j], coef[row_j] - step)
        scratch[rise_barriers, i] = where(step >= room_i, _BARRED, 0.0)
        scratch[fall_barriers, j] = where(step >= room_j, _BARRED, 0.0)
        scratch[fall_barriers, i] = scratch[rise_barriers, j] = 0
        # Tags blur a number's last digits, so the next choice compares numbers near zero.
        level = scratch[residuals, j] + step * (scratch[diagonals, j] - part[i, j])


@_compiled
def expand(gram: Floats, coef: Floats, expanded: Floats, expansion: Floats) -> None:
    """Bring `expansion`, which is that of the coefficients `expanded`, up to `coef`."""
    waiting, waiting_change = -1, 0.0
    for s in range(len(coef)):
        change = coef[s] - expanded[s]
        if change == 0:
            continue
        expanded[s] = coef[s]
        if waiting < 0:  # two rows at a time are quicker to fetch
            waiting, waiting_change = s, change
            continue
        for t in range(len(expansion)):
            expansion[t] += change * gram[s, t] + waiting_change * gram[waiting, t]
        waiting = -1
    if waiting >= 0:
        for t in range(len(expansion)):
            expansion[t] += waiting_change * gram[waiting, t]


@_compiled
def raise_bounds(
    y: Floats,
    expansion: Floats,
    coef: Floats,
    low: Floats,
    high: Floats,
    expanded: Floats,
    weights: Floats,
    cost: float,
    room: float,
) -> None:
    """Set the bounds of a cost `room` times the last, and stretch the solution as far as pays."""
    linear = quadratic = bounded = above = below = 0.0
    for t in range(len(y)):
        linear += coef[t] * y[t]
        quadratic += coef[t] * expansion[t]
        above += where(coef[t] > 0, 1.0, 0.0)
        below += where(coef[t] < 0, 1.0, 0.0)
        bounded += where((coef[t] != 0) & (coef[t] == low[t] + high[t]), 1.0, 0.0)
    stretch = room if linear >= room * quadratic else larger(1.0, linear / quadratic)
    if 3 * bounded < smaller(above, below):  # it would unsettle many for the sake of a few
        stretch = 1.0
    for t in range(len(y)):
        bound = y[t] * cost * weights[t]
        stays_bounded = (stretch == room) & (coef[t] != 0) & (coef[t] == low[t] + high[t])
        low[t], high[t] = smaller(bound, 0.0), larger(bound, 0.0)
        coef[t] = expanded[t] = where(stays_bounded, bound, coef[t] * stretch)
        expansion[t] *= stretch
