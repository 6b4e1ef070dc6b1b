"""Products of rows with a wide matrix, in memory that does not grow with rows times columns."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.matrices import Floats, Integers, Matrix, batches, is_sparse
from conceptbag.arrays.shortlists import keeping

_ROWS_A_TERM = 5000
_BLOCKS_A_BATCH = 8

_compiled = compiled(nogil=True, error_model="numpy")


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows that are small enough for the processor's cache. There is always one."""
    return batches(max(1, rows), _BLOCKS_A_BATCH * columns)


def dense_product(rows: Matrix, wide: Matrix) -> Floats:
    """`rows @ wide`, for a block of rows. Both are sparse, or both dense."""
    if not is_sparse(rows):
        return (rows @ wide).astype(np.float32, copy=False)
    if rows.shape[1] != wide.shape[0]:
        raise ValueError("the rows do not fit the matrix")
    product = np.zeros((rows.shape[0], wide.shape[1]), np.float32)
    _add_products(*_parts(rows), *_parts(wide), product)
    return product


def largest(block: Floats, count: int, above: float = 0.0) -> Matrix:
    """The shortlist of each row's largest values, out of those above a floor."""
    count = min(count, block.shape[1])
    columns, sizes = np.empty((len(block), count), np.int32), np.zeros(len(block), np.int32)
    if count:
        _find_largest(np.ascontiguousarray(block, np.float32), np.float32(above), columns, sizes)
    columns = columns[np.arange(count) < sizes[:, None]]
    values = block[np.repeat(np.arange(len(block)), sizes), columns]
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return csr_array((values, columns, offsets), shape=block.shape)


def largest_products(rows: Matrix, wide: Matrix, count: int) -> Matrix:
    """The largest entries of each row of `rows @ wide`, where both are sparse and not negative."""
    if rows.shape[1] != wide.shape[0]:
        raise ValueError("the rows do not fit the matrix")
    parts = []
    for block in blocks(rows.shape[0], count):
        own = rows[block]
        found = _largest_products(*_parts(own), *_parts(wide), wide.shape[1], count)
        parts.append(csr_array(found, shape=(own.shape[0], wide.shape[1])))
    return vstack(parts, format="csr")


def inverted(rows: Matrix) -> Matrix:
    """An inverted index, terms by rows. A common term keeps only its heaviest rows, for speed."""
    by_term = rows.T.tocsr()
    kept = np.ones(by_term.nnz, bool)
    for term in np.flatnonzero(np.diff(by_term.indptr) > _ROWS_A_TERM):
        start, end = by_term.indptr[term : term + 2]
        kept[start + np.argsort(-by_term.data[start:end], kind="stable")[_ROWS_A_TERM:]] = False
    return keeping(by_term, kept)


def products_at(rows: Matrix, targets: Matrix, pairs: Matrix) -> Floats:
    """For each entry of the shortlist `pairs`, its row's product with its column's target."""
    if (rows.shape[0], targets.shape[0], rows.shape[1]) != (*pairs.shape, targets.shape[1]):
        raise ValueError("the rows do not fit the targets")
    if not is_sparse(rows):
        runs = np.split(pairs.indices, pairs.indptr[1:-1])
        products = [targets[run] @ row for row, run in zip(rows, runs, strict=False)]
        return np.concatenate([np.zeros(0, np.float32), *products])
    found = np.empty(pairs.nnz, np.float32)
    _products_at(*_parts(rows), *_parts(targets), rows.shape[1], *_parts(pairs)[1:], found)
    return found


def _parts(matrix: Matrix) -> tuple[Floats, Integers, Integers]:
    """The three CSR arrays. Unsigned indices spare each look-up a test for a negative one."""
    indices, offsets = (
        part.astype(np.int32, copy=False).view(np.uint32)
        for part in (matrix.indices, matrix.indptr)
    )
    return matrix.data.astype(np.float32, copy=False), indices, offsets


@_compiled
def _add_products(
    data: Floats,
    columns: Integers,
    starts: Integers,
    wide_data: Floats,
    wide_columns: Integers,
    wide_starts: Integers,
    product: Floats,
) -> None:
    for row in range(len(product)):
        sums = product[row]
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], data[entry]
            for other in range(wide_starts[column], wide_starts[column + 1]):
                sums[wide_columns[other]] += value * wide_data[other]


@_compiled
def _offer(values: Floats, places: Integers, size: int, value: float, place: int) -> int:
    """Put a value into a falling list, from which the last drops if it is full. Gives its size."""
    at = min(size, len(values) - 1)
    while at and values[at - 1] < value:
        values[at], places[at] = values[at - 1], places[at - 1]
        at -= 1
    values[at], places[at] = value, place
    return min(size + 1, len(values))


@_compiled
def _find_largest(block: Floats, above: float, columns: Integers, sizes: Integers) -> None:
    values = np.empty(columns.shape[1], np.float32)
    for row in range(len(block)):
        own, floor, size = block[row], above, 0
        for column in range(len(own)):
            if own[column] > floor:
                size = _offer(values, columns[row], size, own[column], column)
                if size == len(values):
                    floor = values[-1]
        sizes[row] = size


@_compiled
def _largest_products(
    data: Floats,
    columns: Integers,
    starts: Integers,
    wide_data: Floats,
    wide_columns: Integers,
    wide_starts: Integers,
    width: int,
    count: int,
) -> tuple[Floats, Integers, Integers]:
    """`largest_products` as CSR arrays. It visits only the columns that a row reaches."""
    rows = len(starts) - 1
    values, places = np.empty(rows * count, np.float32), np.empty(rows * count, np.int32)
    offsets = np.zeros(rows + 1, np.int32)
    sums, reached = np.zeros(width, np.float32), np.empty(width + 1, np.uint32)
    for row in range(rows):
        found = 0
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], data[entry]
            for other in range(wide_starts[column], wide_starts[column + 1]):
                place, step = wide_columns[other], value * wide_data[other]
                reached[found] = place
                found += (sums[place] == 0) & (step > 0)
                sums[place] += max(step, np.float32(0))
        first, size, floor = offsets[row], 0, np.float32(0)
        own_values, own_places = values[first : first + count], places[first : first + count]
        for place in reached[:found]:
            if sums[place] > floor:
                size = _offer(own_values, own_places, size, sums[place], place)
                if size == count:
                    floor = own_values[-1]
            sums[place] = 0
        offsets[row + 1] = first + size
    return values[: offsets[-1]], places[: offsets[-1]], offsets


@_compiled
def _products_at(
    data: Floats,
    columns: Integers,
    starts: Integers,
    target_data: Floats,
    target_columns: Integers,
    target_starts: Integers,
    width: int,
    targets: Integers,
    pair_starts: Integers,
    found: Floats,
) -> None:
    values = np.zeros(width, np.float32)
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            values[columns[entry]] = data[entry]
        for pair in range(pair_starts[row], pair_starts[row + 1]):
            target, product = targets[pair], np.float32(0)
            for entry in range(target_starts[target], target_starts[target + 1]):
                product += values[target_columns[entry]] * target_data[entry]
            found[pair] = product
        for entry in range(starts[row], starts[row + 1]):
            values[columns[entry]] = 0
