"""Products of sparse rows with a wide matrix, at a cost that follows the entries that they meet."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import LANES, aligned_zeros, every, larger, load, prefetch, store
from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    batches,
    is_sparse,
    row_sizes,
    sparse_rows,
    with_values,
)
from conceptbag.arrays.shortlists import keeping, ranks
from conceptbag.learn.tree.packed import ROUGH, Packed, PackedParts

_ROWS_A_TERM = 5000
_BLOCKS_A_BATCH = 8
_UNLIMITED = 2**31 - 1
_INFINITY = 0x7F800000  # as the bits of a float32
_SPARE = 256  # values that are collected before the smallest are dropped
# Rows come in random order, so the processor is told the next ones, and their first cache lines.
_AHEAD, _LINES_AHEAD = 3, 16

Parts = tuple[Floats, Integers, Integers]  # the three arrays of CSR
Sums = tuple[Floats, Integers]  # in groups of lanes, and a flag for each group that was added to

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
_compiled = compiled(**_OPTIONS, no_cfunc_wrapper=True)
# Only compiled loops may call these, which makes them quicker to compile.
_inner = compiled(**_OPTIONS, no_cfunc_wrapper=True, no_cpython_wrapper=True)
_of_thread = threading.local()


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows that are small enough for the processor's cache. There is always one."""
    return batches(max(1, rows), _BLOCKS_A_BATCH * columns)


def inverted(rows: Matrix, least_bits: int = ROUGH) -> Packed:
    """An inverted index, terms by rows. A common term keeps only its heaviest rows, for speed."""
    return Packed.of_blocks(heaviest_in_rows(rows.T.tocsr(), _ROWS_A_TERM), least_bits)


def heaviest_in_rows(matrix: Matrix, count: int) -> Iterator[Matrix]:
    """Blocks of the rows, each row with only the `count` entries that are farthest from zero."""
    for part in batches(max(1, matrix.shape[0]), _ROWS_A_TERM):
        block = matrix[part]
        if row_sizes(block).max(initial=0) > count:
            block = keeping(block, ranks(with_values(block, np.abs(block.data))) < count)
        yield block


def dense_product(rows: Matrix, wide: Matrix | Packed) -> Floats:
    """`rows @ wide`, for a block of rows. Both are sparse, or both dense."""
    if not is_sparse(rows):
        return (rows @ wide).astype(np.float32, copy=False)
    _check(rows.shape[1] == wide.shape[0])
    product = np.zeros((rows.shape[0], wide.shape[1]), np.float32)
    if isinstance(wide, Packed):
        _add_packed_products(_parts(rows), wide.parts, product)
    else:
        _add_products(_parts(rows), _parts(wide), product)
    return product


def largest(block: Floats, count: int, above: float = 0.0) -> Matrix:
    """The shortlist of each row's largest values, out of those above a floor."""
    columns, offsets = _find_largest(np.subtract(block, above, dtype="f4", order="C"), count)
    values = block[np.repeat(np.arange(len(block)), np.diff(offsets)), columns]
    return sparse_rows(values, columns, offsets, block.shape[1])


def largest_products(rows: Matrix, wide: Packed, count: int, budget: int | None = None) -> Matrix:
    """The largest entries of each row of `rows @ wide`, where neither is negative.

    With a `budget`, a row meets at most so many entries of `wide`. It leaves out the terms that
    have the most entries for their weight, so its products may come out too low.
    """
    _check(rows.shape[1] == wide.shape[0])
    limits = min(count, wide.width), budget or _UNLIMITED
    found: Parts = _largest_products(_parts(rows), wide.parts, _sums(wide.width), *limits)
    return sparse_rows(*found, wide.width)


def sums_at(rows: Matrix, wide: Packed, pairs: Matrix) -> Floats:
    """What `rows @ wide` holds at each entry of the shortlist `pairs`."""
    _check((*rows.shape, wide.width) == (pairs.shape[0], wide.shape[0], pairs.shape[1]))
    return _sums_at(_parts(rows), wide.parts, _sums(wide.width), *_places(pairs))


def products_at(
    rows: Matrix,
    targets: Matrix | Packed,
    pairs: Matrix,
    through: Packed | None = None,
    firsts: Integers | None = None,
) -> Floats:
    """For each entry of the shortlist `pairs`, its row's product with its column's target.

    With `through`, the rows are `rows @ through`. With `firsts`, a column has all the targets from
    its own first to the next column's, and the largest product counts. Dense rows take neither.
    """
    columns = targets.shape[0] if firsts is None else len(firsts) - 1
    terms = through.shape if through else (targets.shape[1],) * 2
    _check(((rows.shape[0], columns), (rows.shape[1], targets.shape[1])) == (pairs.shape, terms))
    if not isinstance(targets, Packed):
        runs = np.split(pairs.indices, pairs.indptr[1:-1])
        products = [targets[run] @ row for row, run in zip(rows, runs, strict=False)]
        return np.concatenate([np.zeros(0, np.float32), *products])
    own, starts = _places(pairs)
    spans = (own, own + 1) if firsts is None else (_small(firsts[own]), _small(firsts[own + 1]))
    sides = (through or targets).parts, through is not None, targets.parts
    return _products_at(_parts(rows), *sides, _sums(targets.width), *spans, starts)


def _check(fits: bool) -> None:
    if not fits:
        raise ValueError("the rows do not fit the matrix")


def _small(indices: Integers) -> Integers:
    """Unsigned indices spare each look-up a test for a negative one."""
    return indices.astype(np.int32, copy=False).view(np.uint32)


def _places(matrix: Matrix) -> tuple[Integers, Integers]:
    return _small(matrix.indices), _small(matrix.indptr)


def _parts(matrix: Matrix) -> Parts:
    return matrix.data.astype(np.float32, copy=False), *_places(matrix)


def _sums(width: int) -> Sums:
    """Zeros to add up a row in. Every loop clears what it has used, so a thread needs one set."""
    groups = 8 * (width // (8 * LANES) + 1)  # the flags are read eight at a time
    if len(getattr(_of_thread, "flags", ())) < groups:
        _of_thread.sums, _of_thread.flags = aligned_zeros(groups, LANES), np.zeros(groups, np.uint8)
    return _of_thread.sums[:groups], _of_thread.flags[:groups]


@_inner
def _column_and_count(entry: Any, bits: int) -> tuple[Any, Any]:
    """An entry of a packed matrix, with its value in steps."""
    middle = 1 << (bits - 1)
    count = (np.int64(entry) & (2 * middle - 1)) - middle
    return np.uint64(entry) >> np.uint64(bits), np.float32(count)


@_inner
def _add_row(values: Floats, terms: Integers, wide: PackedParts, sums: Floats, flags: Any) -> None:
    """Add one sparse row's product with `wide` to the flat `sums`."""
    (entries, starts, steps, bits), work = wide, np.int64(0)
    for term in terms:
        work += np.int64(starts[term + 1] - starts[term])
        prefetch(entries, starts[term])
        prefetch(steps, term)
    signed_starts = starts.view(np.int64)
    flags_all = work > 2 * len(flags)  # which is then quicker than to flag each entry's group
    for group in range(len(flags) * flags_all):
        flags[group] = 1
    for at, term in enumerate(terms):
        factor, ahead = values[at] * steps[term], terms[min(at + _AHEAD, len(terms) - 1)]
        first, end = signed_starts[ahead], signed_starts[ahead + 1]
        for entry in range(first + LANES, min(end, first + _LINES_AHEAD * LANES) + LANES, LANES):
            prefetch(entries, entry)
        for other in range(starts[term], starts[term + 1]):
            column, count = _column_and_count(entries[other], bits)
            sums[column] += factor * count
            if not flags_all:
                flags[column // np.uint64(LANES)] = 1


@_inner
def _take_flagged(flags: Any, groups: Integers) -> int:
    """List the flagged groups in order, and lower their flags. Gives their number."""
    eights, size = flags.view(np.uint64), 0
    for eight in range(len(eights)):
        if eights[eight]:
            for group in range(8 * eight, 8 * eight + 8):
                groups[size] = group
                size += flags[group]
            eights[eight] = 0
    return size


@_inner
def _clear(sums: Sums, groups: Integers) -> None:
    for at in range(_take_flagged(sums[1], groups)):
        store(sums[0], groups[at], np.float32(0))


@_inner
def _cut(values: Floats, costs: Integers, budget: int) -> Any:
    """A floor for positive values, above which as many lie as the budget pays for.

    It is found by bisection on their bits, which have the same order.
    """
    keys, low, high = values.view(np.int32), np.int64(0), np.int64(_INFINITY)
    while low < high:
        middle, spent = np.int32((low + high) // 2), np.int32(0)
        for at in range(len(keys)):
            spent = np.int32(spent + costs[at] * (keys[at] > middle))
        if spent == budget:
            low = high = np.int64(middle)
        elif spent < budget:
            high = np.int64(middle)
        else:
            low = np.int64(middle) + 1
    return np.int32(low).view(np.float32)


@_inner
def _keep_largest(values: Floats, places: Integers, ones: Integers, count: int) -> float:
    """Move the `count` largest of more values to the front, in their order. Gives their floor."""
    floor, tied, size = _cut(values, ones, count), count, 0
    for at in range(len(values)):
        tied -= values[at] > floor
    for at in range(len(values)):
        value, is_tied = values[at], (values[at] == floor) & (tied > 0)
        values[size], places[size] = value, places[at]
        size += (value > floor) | is_tied
        tied -= is_tied
    return floor


@_compiled
def _find_largest(block: Floats, count: int) -> tuple[Integers, Integers]:
    """The columns and offsets of each row's largest positive values."""
    rows, width = block.shape
    columns, offsets = np.empty(rows * min(count, width), np.int32), np.zeros(rows + 1, np.int32)
    values, places = np.empty(width + 1, np.float32), np.empty(width + 1, np.int32)
    ones = np.ones(width, np.int32)
    for row in range(rows):
        size, floor = 0, np.float32(0)
        for column in range(width):
            values[size], places[size] = block[row, column], column
            size += block[row, column] > floor
            if size > count + _SPARE or (size > count and column == width - 1):
                size, floor = count, _keep_largest(values[:size], places, ones, count)
        for at in range(size):
            columns[offsets[row] + at] = places[at]
        offsets[row + 1] = offsets[row] + size
    return columns[: offsets[-1]], offsets


@_inner
def _first_floor(sums: Floats, groups: Integers, ones: Integers, count: int) -> float:
    """A value that at least `count` sums exceed, or else zero: most are then passed over."""
    maxima = np.zeros((_SPARE // LANES, LANES), np.float32)  # each of a share of the sums
    for at, group in enumerate(groups):
        share = at % (_SPARE // LANES)
        store(maxima, share, larger(load(maxima, share), load(sums, group)))
    return _cut(maxima.ravel(), ones, count) * np.float32(0.999)  # to let a tie pass


@_inner
def _affordable(values: Floats, terms: Integers, starts: Integers, budget: int) -> Any:
    """A row's values and terms, with only the terms that give most for the entries they cost."""
    costs, worth = np.empty(len(terms), np.int32), np.empty(len(terms), np.float32)
    for at, term in enumerate(terms):
        costs[at] = starts[term + 1] - starts[term]
        worth[at] = values[at] / max(1, costs[at])
    floor, size = _cut(worth, costs, budget), 0
    kept_values, kept_terms = np.empty(len(terms), np.float32), np.empty(len(terms), np.uint32)
    for at, term in enumerate(terms):
        kept_values[size], kept_terms[size] = values[at], term
        size += worth[at] > floor
    return kept_values[:size], kept_terms[:size]


@_compiled
def _largest_products(rows: Parts, wide: PackedParts, sums: Sums, count: int, budget: int) -> Parts:
    (data, terms, starts), (in_lanes, flags), height = rows, sums, len(rows[2]) - 1
    found, columns = np.empty(height * count, np.float32), np.empty(height * count, np.int32)
    offsets, groups = np.zeros(height + 1, np.int32), np.empty(len(flags) + 1, np.uint32)
    room = count + _SPARE + LANES
    values, places = np.empty(room, np.float32), np.empty(room, np.int32)
    ones = np.ones(room, np.int32)
    for row in range(height):
        own = data[starts[row] : starts[row + 1]], terms[starts[row] : starts[row + 1]]
        if budget < _UNLIMITED:
            own = _affordable(*own, wide[1], budget)
        _add_row(*own, wide, in_lanes.ravel(), flags)
        used = groups[: _take_flagged(flags, groups)]
        size, floor = 0, _first_floor(in_lanes, used, ones, count)
        for group in used:
            if not every(load(in_lanes, group) <= floor):
                for lane in range(LANES):
                    values[size], places[size] = in_lanes[group, lane], group * LANES + lane
                    size += in_lanes[group, lane] > floor
                if size > count + _SPARE:
                    size, floor = count, _keep_largest(values[:size], places, ones, count)
            store(in_lanes, group, np.float32(0))
        if size > count:
            size, floor = count, _keep_largest(values[:size], places, ones, count)
        for at in range(size):
            found[offsets[row] + at], columns[offsets[row] + at] = values[at], places[at]
        offsets[row + 1] = offsets[row] + size
    return found[: offsets[-1]], columns[: offsets[-1]], offsets


@_compiled
def _sums_at(
    rows: Parts, wide: PackedParts, sums: Sums, columns: Integers, pair_starts: Integers
) -> Floats:
    (data, terms, starts), flat = rows, sums[0].ravel()
    found, groups = np.empty(len(columns), np.float32), np.empty(len(sums[1]) + 1, np.uint32)
    for row in range(len(starts) - 1):
        own = slice(starts[row], starts[row + 1])
        _add_row(data[own], terms[own], wide, flat, sums[1])
        for pair in range(pair_starts[row], pair_starts[row + 1]):
            found[pair] = flat[columns[pair]]
        _clear(sums, groups)
    return found


@_compiled
def _products_at(
    rows: Parts,
    through: PackedParts,
    goes_through: bool,
    targets: PackedParts,
    sums: Sums,
    firsts: Integers,
    ends: Integers,
    pair_starts: Integers,
) -> Floats:
    """A pair's targets are those from its entry in `firsts` up to that in `ends`."""
    (data, terms, starts), (entries, target_starts, steps, bits) = rows, targets
    flat, groups = sums[0].ravel(), np.empty(len(sums[1]) + 1, np.uint32)
    found = np.zeros(len(firsts), np.float32)
    for row in range(len(starts) - 1):
        own = slice(starts[row], starts[row + 1])
        if goes_through:
            _add_row(data[own], terms[own], through, flat, sums[1])
        else:
            for at in range(starts[row], starts[row + 1]):
                flat[terms[at]] = data[at]
        for pair in range(pair_starts[row], pair_starts[row + 1]):
            if pair + 2 * _AHEAD < len(firsts):
                prefetch(target_starts, firsts[pair + 2 * _AHEAD])
                prefetch(steps, firsts[pair + 2 * _AHEAD])
                prefetch(entries, target_starts[firsts[pair + _AHEAD]])
            for target in range(firsts[pair], ends[pair]):
                product = np.float32(0)
                for at in range(target_starts[target], target_starts[target + 1]):
                    column, count = _column_and_count(entries[at], bits)
                    product += flat[column] * count
                product *= steps[target]
                found[pair] = product if target == firsts[pair] else max(found[pair], product)
        if goes_through:
            _clear(sums, groups)
        else:
            for at in range(starts[row], starts[row + 1]):
                flat[terms[at]] = 0
    return found


@_compiled
def _add_packed_products(rows: Parts, wide: PackedParts, product: Floats) -> None:
    (data, terms, starts), flags = rows, np.empty(product.shape[1] // LANES + 1, np.uint8)
    for row in range(len(product)):
        own = slice(starts[row], starts[row + 1])
        _add_row(data[own], terms[own], wide, product[row], flags)


@_compiled
def _add_products(rows: Parts, wide: Parts, product: Floats) -> None:
    (data, terms, starts), (wide_data, wide_columns, wide_starts) = rows, wide
    for row in range(len(product)):
        sums = product[row]
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], data[entry]
            for other in range(wide_starts[term], wide_starts[term + 1]):
                sums[wide_columns[other]] += value * wide_data[other]
