"""Fit the linear SVMs of one node's children, sixteen at a time."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import LANES, aligned_zeros, every, load, store
from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.learn.svm.coordinate_descent import descend, flat_rows, multiply_rows
from conceptbag.learn.tree.class_groups import used_columns

_NEGATIVE_COST, _POSITIVE_COST = np.float32(1), np.float32(4)
_PASSES = 30  # concepts, whose features are alike, need far more than words
_PASSES_BY_RELEVANCE = 5  # twice as many gain a tenth of a point
_LEAST_WEIGHT = 0.05  # the lighter ones are most of the weights, and little of any score
_FINER = 0.2


def fit_siblings(
    rows: Matrix, positives: Matrix, by_relevance: bool, is_small: bool = False
) -> tuple[Matrix, Floats]:
    """Weights (children by features) and biases. `positives` is sparse, children by rows.

    `by_relevance` scales each term of sparse rows by its rf for the child (Lan et al. 2009).
    A model that `is_small` has room for lighter weights.
    """
    children, (own_rows, columns) = positives.shape[0], used_columns(rows)
    least = _LEAST_WEIGHT * (_FINER if is_small else 1)
    found, biases = [], np.zeros(children, np.float32)
    for lanes, weights, bias in _in_lanes(own_rows, positives, by_relevance):
        count = len(biases[lanes])
        biases[lanes] = bias[:count]
        if is_sparse(rows):
            found.append(_heavy_weights(weights, count, columns, least))
        else:
            found.append(weights[:, :count].T)
    if not (is_sparse(rows) and found):
        return np.vstack(found) if found else rows[:0], biases
    values, places, sizes = map(np.concatenate, zip(*found, strict=True))
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return csr_array((values, places, offsets), shape=(children, rows.shape[1])), biases


def _in_lanes(
    rows: Matrix, positives: Matrix, by_relevance: bool
) -> Iterator[tuple[slice, Floats, Floats]]:
    """For each sixteen children: which they are, their weights by column, and their biases."""
    (size, width), flat, owners = rows.shape, flat_rows(rows), row_numbers(positives)
    ones, passes = np.ones(size, np.float32), _PASSES_BY_RELEVANCE if by_relevance else _PASSES
    if by_relevance:
        squares, present = np.square(flat[0]), np.bincount(rows.indices, minlength=width)
    for first in range(0, positives.shape[0], LANES):
        starts = positives.indptr[first : first + LANES + 1]
        signs, own = np.full((size, LANES), -1, np.float32), slice(starts[0], starts[-1])
        signs[positives.indices[own], owners[own] - first] = 1
        scales = scaled_squares = None
        if by_relevance:
            scales, scaled_squares = aligned_zeros(width, LANES), aligned_zeros(size, LANES)
            _square_relevance(*flat[1:], positives.indices, starts, present, scales)
            multiply_rows(squares, *flat[1:], scales, scaled_squares)
        weights, bias = aligned_zeros(width, LANES), aligned_zeros(3, LANES)
        descend(
            *flat,
            squared_scale=scales,
            lengths=ones,
            bias_feature=None,
            y=signs,
            costs=np.where(signs > 0, _POSITIVE_COST, _NEGATIVE_COST),
            order=np.arange(size),
            alpha=aligned_zeros(size, LANES),
            weights=weights,
            bias_state=bias,
            max_passes=passes,
            slack=0.0,
            scaled_squares=scaled_squares,
        )
        yield slice(first, first + LANES), weights, bias[0]


@compiled(nogil=True, error_model="numpy")
def _square_relevance(
    columns: Integers,
    starts: Integers,
    positives: Integers,
    lane_starts: Integers,
    present: Integers,
    scales: Floats,
) -> None:
    """Fill `scales` (terms by lanes) with rf squared. `present` is each term's number of rows."""
    for lane in range(len(lane_starts) - 1):
        for row in positives[lane_starts[lane] : lane_starts[lane + 1]]:
            for entry in range(starts[row], starts[row + 1]):
                scales[columns[entry], lane] += 1
    for term in range(len(scales)):
        if every(load(scales, term) == 0):  # as for most terms
            store(scales, term, load(scales, term) + 1)
            continue
        for lane in range(LANES):
            inside = scales[term, lane]
            outside = max(np.float32(1), np.float32(present[term]) - inside)
            scales[term, lane] = np.log2(np.float32(2) + inside / outside) ** 2 if inside else 1


@compiled(nogil=True)
def _heavy_weights(
    weights: Floats, count: int, columns: Integers, least: float
) -> tuple[Floats, Integers, Integers]:
    """The first lanes without their light weights: values, columns, and how many each lane has."""
    values = np.empty((LANES, len(weights)), np.float32)
    places, sizes = np.empty(values.shape, np.int32), np.zeros(count, np.int32)
    for row in range(len(weights)):
        own = load(weights, row)
        if not every((own < least) & (own > -least)):
            for lane in range(count):
                values[lane, sizes[lane]] = weights[row, lane]
                places[lane, sizes[lane]] = columns[row]
                sizes[lane] += abs(weights[row, lane]) >= least
    kept_values, kept_places = np.empty(sizes.sum(), np.float32), np.empty(sizes.sum(), np.int32)
    end = 0
    for lane in range(count):
        start, end = end, end + sizes[lane]
        kept_values[start:end] = values[lane, : sizes[lane]]
        kept_places[start:end] = places[lane, : sizes[lane]]
    return kept_values, kept_places, sizes
