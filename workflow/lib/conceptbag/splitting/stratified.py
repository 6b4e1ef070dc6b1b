"""Stratified parts of labelled documents, for single- and multi-label data alike.

A class is given to as many parts as it can be. With many rare classes, a hold-out's test part is
therefore larger than its share, and has fewer labels of unseen classes than new texts would.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush

import numpy as np

from conceptbag.arrays.matrices import Booleans, Integers, Matrix, by_first_appearance

NEVER_HELD_OUT = -1


def held_out_parts(fold_of: Integers) -> Iterator[Booleans]:
    return (fold_of == fold for fold in np.unique(fold_of) if fold != NEVER_HELD_OUT)


def stratify(labels: Matrix, groups: Integers, shares: Sequence[float], seed: int) -> Integers:
    """Deal documents into parts of the given shares, keeping each group whole.

    This is iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011): the class with the
    fewest documents left goes first, and each goes to the part that most lacks that class.
    """
    group_of = by_first_appearance(groups)
    sizes = np.bincount(group_of)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    shuffled = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    group_of, sizes = np.argsort(shuffled)[group_of], sizes[shuffled]  # now in the order of dealing
    holds = _classes_by_group(labels, group_of)
    holders, totals = holds.tocsc(), holds.sum(axis=0)
    # Plain lists, a row for each class, since the loop below takes one group at a time.
    left, lacks = totals.tolist(), np.outer(totals, shares).tolist()
    has = [[False] * len(shares) for _ in left]
    room, size_of = np.multiply(shares, sizes.sum()).tolist(), sizes.tolist()
    part_of, parts = np.full(len(sizes), -1), range(len(shares))
    queue = [(count, label) for label, count in enumerate(left) if count]
    heapify(queue)
    while queue:
        queued, label = heappop(queue)
        if queued != left[label]:  # it has been queued again since, with fewer
            continue
        waiting = holders.indices[holders.indptr[label] : holders.indptr[label + 1]]
        changed = set()
        for group in waiting[part_of[waiting] < 0].tolist():
            entries = slice(holds.indptr[group], holds.indptr[group + 1])
            columns = holds.indices[entries].tolist()
            missing = [sum([not has[column][part] for column in columns]) for part in parts]
            wants = zip(has[label], lacks[label], missing, room, parts, strict=True)
            part = max([(not got, round(lack, 6), *rest) for got, lack, *rest in wants])[-1]
            part_of[group] = part
            for column, held in zip(columns, holds.data[entries].tolist(), strict=True):
                lacks[column][part] -= held
                left[column] -= held
                has[column][part] = True
            room[part] -= size_of[group]
            changed.update(columns)
        for column in changed:
            if left[column]:
                heappush(queue, (left[column], column))
    return part_of[group_of]


def _classes_by_group(labels: Matrix, group_of: Integers) -> Matrix:
    """Counts of documents. A last column makes those without a class a stratum of their own."""
    from scipy.sparse import csr_array

    documents, classes = labels.nonzero()
    bare = np.flatnonzero(np.bincount(documents, minlength=len(group_of)) == 0)
    rows = group_of[np.concatenate([documents, bare])]
    columns = np.concatenate([classes, np.full(len(bare), labels.shape[1])])
    shape = (group_of.max(initial=-1) + 1, labels.shape[1] + 1)
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape)


def stratified_folds(labels: Matrix, groups: Integers, count: int, seed: int) -> Integers:
    return stratify(labels, groups, [1 / count] * count, seed)


def stratified_holdout(labels: Matrix, groups: Integers, share: float, seed: int) -> Integers:
    """Fold 0 for the held-out share. A class's only document stays in the larger part."""
    held_out = stratify(labels, groups, [share, 1 - share], seed) == 0
    return np.where(held_out, 0, NEVER_HELD_OUT)
