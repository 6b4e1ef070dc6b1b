"""Operations that dense and sparse matrices share. Importing this does not import scipy."""

from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptbag.errors import LimitError
from conceptbag.limits import MAX_DENSE_BYTES

Matrix = Any  # a two-dimensional numpy array, or a scipy csr_array
Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Booleans = NDArray[np.bool_]

_BATCH_CELLS = 16_000_000


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if is_sparse(matrix) else matrix


def sparse_rows(values: Any, columns: Integers, offsets: Integers, width: int) -> Matrix:
    """A CSR matrix of arrays that are known to fit. scipy's checks take longer than a text does."""
    kind = np.int32 if max(len(columns), width) < 2**31 else np.int64
    matrix = with_values(_no_entries(len(offsets) - 1, width), ())
    matrix.data, matrix.indices = values, columns.astype(kind, copy=False)
    matrix.indptr = offsets.astype(kind, copy=False)
    return matrix


@lru_cache(64)
def _no_entries(*shape: int) -> Matrix:
    from scipy.sparse import csr_array

    return csr_array(shape)


def with_values(matrix: Matrix, values: Any) -> Matrix:
    """A sparse matrix with the same entries, which hold other values."""
    if len(values) != len(matrix.indices):
        raise ValueError("the values do not fit the entries")
    changed = object.__new__(type(matrix))
    vars(changed).update(vars(matrix), data=np.asarray(values))
    return changed


def row_sizes(matrix: Matrix) -> Integers:
    """How many entries each row of a sparse matrix has."""
    return matrix.indptr[1:] - matrix.indptr[:-1]


def squared(matrix: Matrix) -> Matrix:
    if not is_sparse(matrix):
        return np.square(matrix)
    return with_values(matrix, np.square(matrix.data))


def squared_lengths(matrix: Matrix) -> Floats:
    if is_sparse(matrix):
        return squared(matrix) @ np.ones(matrix.shape[1])
    return np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)


def inverse_lengths(squares: Floats) -> Floats:
    """One over each length, from the squared lengths. A vector of zeros gets 1."""
    return (1 / np.sqrt(squares + (squares <= 0))).astype(np.float32, copy=False)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    if not is_sparse(matrix):
        return matrix * factors[:, None]
    scaled = with_values(matrix, matrix.data * factors.repeat(row_sizes(matrix)))
    scaled.indices = matrix.indices.copy()
    return scaled


def unit_rows(matrix: Matrix) -> Matrix:
    """The rows scaled to unit length. A row of zeros stays as it is."""
    return scale_rows(matrix, inverse_lengths(squared_lengths(matrix)))


def batches(count: int, cells_each: int) -> Iterator[slice]:
    """Cut `count` rows or columns into slices that are small enough to hold densely."""
    size = max(1, _BATCH_CELLS // max(1, cells_each))
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def stack_sparse_rows(blocks: Iterable[Matrix]) -> Matrix:
    """`vstack` for CSR blocks that come one by one, without holding the rows in memory twice."""
    data, indices, lengths = array("f"), array("i"), []
    for block in blocks:
        data.frombytes(block.data.astype(np.float32, copy=False).tobytes())
        indices.frombytes(block.indices.astype(np.int32, copy=False).tobytes())
        lengths.append(np.diff(block.indptr))
    ends = np.cumsum(np.concatenate([[0], *lengths]))
    offsets = ends.astype(np.int32) if len(data) < 2**31 else ends
    parts = (np.frombuffer(data, np.float32), np.frombuffer(indices, np.int32), offsets)
    return type(block)(parts, shape=(len(ends) - 1, block.shape[1]))


def inner_products(left: Matrix, right: Matrix) -> Floats:
    """`left @ right.T` as a dense matrix."""
    if not is_sparse(left):
        return left @ right.T
    products = np.empty((left.shape[0], right.shape[0]), left.dtype)
    transposed = right.T.tocsr()
    for rows in batches(*products.shape):
        products[rows] = (left[rows] @ transposed).toarray()
    return products


def check_dense_size(rows: int, columns: int, way_out: str, cell_bytes: int = 4) -> None:
    """Refuse a matrix that is too large. `way_out` tells the user what to do instead."""
    size = cell_bytes * rows * columns
    if size > MAX_DENSE_BYTES:
        raise LimitError(
            f"A dense matrix of {rows:,} by {columns:,} would take {size / 1e9:.1f} GB, and the "
            f"limit is {MAX_DENSE_BYTES / 1e9:.0f} GB. {way_out}"
        )


def by_first_appearance(groups: Integers) -> Integers:
    """Number the groups anew, so that only which documents go together matters."""
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[group_of]
