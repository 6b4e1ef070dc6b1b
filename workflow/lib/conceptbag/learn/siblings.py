"""Fit the linear SVMs of one node's children, sixteen at a time."""

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.compiling import compiled
from conceptbag.learn.class_groups import used_columns
from conceptbag.learn.coordinate_descent import descend, flat_rows, multiply_rows
from conceptbag.learn.lanes import LANES, aligned_zeros
from conceptbag.matrices import Floats, Integers, Matrix, is_sparse
from conceptbag.shortlists import row_numbers

_NEGATIVE_COST, _POSITIVE_COST = np.float32(1), np.float32(4)
_PASSES = 6  # more change no ranking measure
_LEAST_WEIGHT = 0.1  # the lighter ones are most of the weights, and little of any score


def fit_siblings(rows: Matrix, positives: Matrix, by_relevance: bool) -> tuple[Matrix, Floats]:
    """Weights (children by features) and biases. `positives` is sparse, children by rows.

    `by_relevance` scales each term of sparse rows by its rf for the child (Lan et al. 2009).
    """
    size, (own_rows, columns) = rows.shape[0], used_columns(rows)
    flat, ones = flat_rows(own_rows), np.ones(size, np.float32)
    if by_relevance:
        squares, present = np.square(flat[0]), np.bincount(own_rows.indices, minlength=len(columns))
    found, biases = [rows[:0]], [np.zeros(0, np.float32)]
    for first in range(0, positives.shape[0], LANES):
        wanted = positives[first : first + LANES]
        count, signs = wanted.shape[0], np.full((size, LANES), -1, np.float32)
        signs[wanted.indices, row_numbers(wanted)] = 1
        scales = scaled_squares = None
        if by_relevance:
            scales, scaled_squares = aligned_zeros(len(columns), LANES), aligned_zeros(size, LANES)
            _square_relevance(*flat[1:], wanted.indices, wanted.indptr, present, scales)
            multiply_rows(squares, *flat[1:], scales, scaled_squares)
        weights, bias = aligned_zeros(len(columns), LANES), aligned_zeros(3, LANES)
        descend(
            *flat, scales, ones, None, signs, np.where(signs > 0, _POSITIVE_COST, _NEGATIVE_COST),
            np.arange(size), aligned_zeros(size, LANES), weights, bias, _PASSES, 0.0,
            scaled_squares,
        )  # fmt: skip
        biases.append(bias[0, :count])
        if is_sparse(rows):
            kept = _heavy_weights(weights, count, columns, _LEAST_WEIGHT)
            found.append(csr_array(kept, shape=(count, rows.shape[1])))
        else:
            found.append(weights[:, :count].T)
    whole = vstack(found, format="csr") if is_sparse(rows) else np.vstack(found)
    return whole, np.concatenate(biases)


@compiled(nogil=True, error_model="numpy")
def _square_relevance(
    columns: Integers, starts: Integers, positives: Integers, lane_starts: Integers,
    present: Integers, scales: Floats,
) -> None:  # fmt: skip
    """Fill `scales`, which is terms by lanes. `present` is each term's number of rows."""
    for lane in range(len(lane_starts) - 1):
        for row in positives[lane_starts[lane] : lane_starts[lane + 1]]:
            for entry in range(starts[row], starts[row + 1]):
                scales[columns[entry], lane] += 1
    for term in range(len(scales)):
        for lane in range(scales.shape[1]):
            inside = scales[term, lane]
            outside = max(1, present[term] - inside)
            scales[term, lane] = np.log2(2 + inside / outside) ** 2 if inside else 1


@compiled(nogil=True)
def _heavy_weights(
    weights: Floats, count: int, columns: Integers, least: float
) -> tuple[Floats, Integers, Integers]:
    """The first lanes as sparse rows, without their light weights."""
    offsets = np.zeros(count + 1, np.int32)
    for row in range(len(weights)):
        for lane in range(count):
            offsets[lane + 1] += abs(weights[row, lane]) > least
    offsets = np.cumsum(offsets).astype(np.int32)
    values, places = np.empty(offsets[-1], np.float32), np.empty(offsets[-1], np.int32)
    ends = offsets[:-1].copy()
    for row in range(len(weights)):
        for lane in range(count):
            if abs(weights[row, lane]) > least:
                values[ends[lane]], places[ends[lane]] = weights[row, lane], columns[row]
                ends[lane] += 1
    return values, places, offsets
