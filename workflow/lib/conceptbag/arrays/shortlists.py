"""Shortlists: sparse scores, documents by classes, for when classes are many.

Every stored entry is a score, a zero too. A class with no entry ranks below all that have one.
scipy's arithmetic drops zeros, so shortlists are changed only through these functions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Integers,
    Matrix,
    is_sparse,
    row_sizes,
    sparse_rows,
    with_values,
)

LISTED = 100  # the most classes that a model lists for a document


def row_numbers(matrix: Matrix) -> Integers:
    """The row of each entry."""
    return np.arange(matrix.shape[0], dtype=np.int32).repeat(row_sizes(matrix))


def keeping(matrix: Matrix, kept: Booleans) -> Matrix:
    """The matrix with only the entries that `kept` marks."""
    places = np.flatnonzero(kept)
    offsets = places.searchsorted(matrix.indptr)
    return sparse_rows(matrix.data[places], matrix.indices[places], offsets, matrix.shape[1])


def renumbered(matrix: Matrix, columns: Integers, width: int) -> Matrix:
    """The matrix with each of its columns moved to the place that `columns` has for it."""
    return sparse_rows(matrix.data, columns[matrix.indices], matrix.indptr, width)


def marking(matrix: Matrix, marked: Booleans) -> Matrix:
    """A 0/1 matrix of the marked entries."""
    return keeping(with_values(matrix, marked), marked)


def ranks(scores: Matrix) -> Integers:
    """Each entry's place in its row, from 0 for the best. In a tie, the first class is ahead."""
    rows = row_numbers(scores)
    firsts = scores.indptr[rows]
    within = np.arange(len(rows)) - firsts
    low = int(within.max(initial=0)).bit_length()
    if scores.dtype == np.float32 and scores.shape[0] << low < 2**31 and scores.has_sorted_indices:
        # The row, the score and the entry as one number, which sorts far faster.
        bits = scores.data.view(np.int32).astype(np.int64)
        rising = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
        keys = ((rows.astype(np.int64) << 32) - rising) << low | within
        order = firsts + (np.sort(keys) & (2**low - 1))
    else:
        order = np.lexsort((scores.indices, -scores.data, rows))
    places = np.empty(len(rows), np.int32)
    places[order] = within
    return places


def best_in_rows(scores: Matrix, count: int) -> Matrix:
    """The shortlist of each row's best classes, from dense scores or a longer shortlist."""
    if is_sparse(scores):
        is_short = row_sizes(scores).max(initial=0) <= count
        return scores.copy() if is_short else keeping(scores, ranks(scores) < count)
    columns = np.sort(np.argsort(-scores, axis=1, kind="stable")[:, :count], axis=1)
    values = np.take_along_axis(scores, columns, axis=1)
    offsets = np.arange(len(scores) + 1) * columns.shape[1]
    return csr_array((values.ravel(), columns.ravel(), offsets), shape=scores.shape)


def best_first(scores: Matrix, count: int) -> tuple[Integers, Floats]:
    """Each row's `count` best classes in order, and their scores, as two dense matrices.

    In a tie, the first class is ahead. Where a shortlist has too few, the class is -1.
    """
    count = min(count, scores.shape[1])
    if not is_sparse(scores):
        columns = (-scores).argsort(axis=1, kind="stable")[:, :count]
        return columns, scores[np.arange(len(scores))[:, None], columns]
    shape, places = (scores.shape[0], min(count, row_sizes(scores).max(initial=1))), ranks(scores)
    columns, values, kept = (
        np.full(shape, -1),
        np.full(shape, -np.inf, scores.dtype),
        places < count,
    )
    cells = row_numbers(scores)[kept], places[kept]
    columns[cells], values[cells] = scores.indices[kept], scores.data[kept]
    return columns, values


def values_at(matrix: Matrix, entries: Matrix) -> Any:
    """What a sparse or dense matrix holds at each entry of a shortlist; zero if nothing."""
    if not entries.nnz:
        return np.zeros(0, matrix.dtype)
    if is_sparse(matrix) and not matrix.has_sorted_indices:
        matrix = matrix.sorted_indices()  # or each look-up would read its whole row
    return matrix[row_numbers(entries), entries.indices.copy()]  # scipy sets flags on them


def row_maxima(entries: Matrix, values: Floats) -> Floats:
    """For each entry, the largest of the values in its row."""
    sizes = row_sizes(entries)
    if not entries.nnz:
        return values
    return np.repeat(np.maximum.reduceat(values, entries.indptr[:-1][sizes > 0]), sizes[sizes > 0])


def union(shortlists: Sequence[Matrix]) -> Matrix:
    """A 0/1 matrix of the entries that any of them has, with each row's classes in order."""
    cells = [row_numbers(each).astype(np.int64) << 32 | each.indices for each in shortlists]
    keys, shape = np.sort(np.concatenate(cells)), shortlists[0].shape
    keys = keys[np.diff(keys, prepend=-1) > 0]
    offsets = keys.searchsorted(np.arange(shape[0] + 1) << 32)
    return sparse_rows(np.ones(len(keys), bool), keys & (2**32 - 1), offsets, shape[1])
