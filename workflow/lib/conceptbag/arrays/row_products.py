"""Products of sparse rows, compiled, since scipy takes longer to set one up than a text takes."""

from typing import Any

import numpy as np

from conceptbag.arrays.kernels import Bytes, Float32s, Int32s, Int64s, Kernel, prefetch
from conceptbag.arrays.matrices import Floats, Matrix, inverse_lengths, is_sparse, sparse_rows

_AHEAD = 16  # entries
_VECTOR = 8  # numbers that a processor takes at once


def rescaled_products(rows: Matrix, weights: Floats, scales: Floats, biases: Floats) -> Floats:
    """`rows @ weights`, over the root of `rows**2 @ scales`, plus `biases`.

    `scales` has a column for each of the weights', or one for all.
    """
    (count, terms), classes = rows.shape, len(biases)
    if weights.shape != (terms, classes) or scales.shape not in (weights.shape, (terms, 1)):
        raise ValueError("the weights do not fit the terms and classes")
    if not is_sparse(rows):
        lengths = inverse_lengths(np.square(rows) @ scales)
        return ((rows @ weights) * lengths + biases).astype(np.float32, copy=False)
    scores = np.empty((count, classes), np.float32)
    sums = np.empty((2, classes + _VECTOR), np.float32)
    model = weights, scales, biases, terms, classes, scales.shape[1]
    _score_rows(rows.data, rows.indices, rows.indptr, count, *model, sums[0], sums[1], scores)
    return scores


def sparse_product(rows: Matrix, factor: Matrix) -> Matrix:
    """`rows @ factor` in single precision, with sorted columns, for a factor that merges terms."""
    (count, terms), width = rows.shape, factor.shape[1]
    if factor.shape[0] != terms:
        raise ValueError("the factor does not fit the terms")
    room = (factor.indptr.take(rows.indices + 1) - factor.indptr.take(rows.indices)).sum() + 1
    found = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(count + 1, np.int64)
    left, right = ((own.data, own.indices, own.indptr) for own in (rows, factor))
    _multiply(*left, count, *right, np.zeros(width, np.float32), np.zeros(width, np.uint8), *found)
    values, columns, offsets = found
    product = sparse_rows(values[: offsets[-1]], columns[: offsets[-1]], offsets, width)
    product.sort_indices()
    return product


@Kernel
def _score_rows(
    values: Float32s,
    columns: Int32s,
    offsets: Int64s,
    rows: int,
    weights: Float32s,
    scales: Float32s,
    biases: Float32s,
    terms: int,
    classes: int,
    scales_each: int,
    products: Float32s,
    squares: Float32s,
    scores: Float32s,
) -> None:
    for row in range(rows):
        entries = values, columns, offsets[row], offsets[row + 1]
        _sum_rows(entries, 1, weights, terms, classes, products)
        _sum_rows(entries, 2, scales, terms, scales_each, squares)
        for label in range(classes):
            square = squares[min(label, scales_each - 1)]
            inverse = np.float32(1) / np.sqrt(square if square > 0 else np.float32(1))
            scores[row * classes + label] = products[label] * inverse + biases[label]


def _sum_rows(
    entries: Any, power: int, matrix: Float32s, height: int, width: int, sums: Float32s
) -> None:
    """Sum the matrix's rows, each weighted by a power of its entry's value.

    Four entries go together, so that the processor waits for their rows at once. `sums` is padded
    to whole vectors, and the padding takes in the start of the next row.
    """
    values, columns, start, end = entries
    if width == 1:
        total = np.float32(0)
        for entry in range(start, end):
            value, at = _entry(values, columns, entry, end, power, width)
            total += value * matrix[at]
        sums[0] = total
        return
    padded = width + -width % _VECTOR
    for k in range(padded):
        sums[k] = 0
    for entry in range(start, end, 4):
        for later in range(entry + _AHEAD, min(entry + _AHEAD + 4, end)):
            prefetch(matrix, columns[later] * width)
            prefetch(matrix, columns[later] * width + width // 2)
            prefetch(matrix, columns[later] * width + width - 1)
        a, at_a = _entry(values, columns, entry, end, power, width)
        b, at_b = _entry(values, columns, entry + 1, end, power, width)
        c, at_c = _entry(values, columns, entry + 2, end, power, width)
        d, at_d = _entry(values, columns, entry + 3, end, power, width)
        has_room = max(at_a, at_b, at_c, at_d) + padded <= height * width
        for k in range(padded if has_room else width):
            first = a * matrix[at_a + k] + b * matrix[at_b + k]
            sums[k] += first + (c * matrix[at_c + k] + d * matrix[at_d + k])


def _entry(
    values: Float32s, columns: Int32s, entry: int, end: int, power: int, width: int
) -> tuple[np.float32, int]:
    """Its value, which is zero past the row's end, and where its row of the matrix starts."""
    value = values[entry] if entry < end else np.float32(0)
    return value * value if power == 2 else value, columns[min(entry, end - 1)] * width


@Kernel
def _multiply(
    values: Float32s,
    columns: Int32s,
    offsets: Int64s,
    rows: int,
    factor_values: Float32s,
    factor_columns: Int32s,
    factor_offsets: Int32s,
    sums: Float32s,
    is_met: Bytes,
    new_values: Float32s,
    new_columns: Int32s,
    new_offsets: Int64s,
) -> None:
    end = 0
    for row in range(rows):
        for entry in range(offsets[row], offsets[row + 1]):
            for own in range(factor_offsets[columns[entry]], factor_offsets[columns[entry] + 1]):
                column = new_columns[end] = factor_columns[own]
                sums[column] += values[entry] * factor_values[own]
                end += 1 - is_met[column]
                is_met[column] = 1
        for entry in range(new_offsets[row], end):
            column = new_columns[entry]
            new_values[entry], sums[column], is_met[column] = sums[column], 0, 0
        new_offsets[row + 1] = end
