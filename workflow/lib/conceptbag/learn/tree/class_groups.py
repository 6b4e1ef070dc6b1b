"""Group classes whose documents are alike into a shallow tree."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix, is_sparse, unit_rows
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import blocks, dense_product

_MOST_CHILDREN = 128
_CLASSES_A_GROUP = 64
_ROUNDS = 4
_LOPSIDED = 0.8  # a group with more of the classes than this would make the tree deep


class Branch(NamedTuple):
    """A node, and the classes below it."""

    parent: int  # a place in the list of branches; the root is first, and its own parent
    classes: Integers
    group_of: Integers | None  # each class's child branch, from 0; None if the children are classes


def grow_branches(centroids: Matrix, classes: Integers, seed: int) -> list[Branch]:
    """Cluster the classes by their unit centroids. Parents come first, and siblings together."""
    rng, waiting = np.random.default_rng(seed), [(0, classes)]
    branches: list[Branch] = []
    for parent, below in waiting:
        group_of = _groups(centroids[below], rng) if len(below) > _MOST_CHILDREN else None
        if group_of is not None:
            waiting += [(len(branches), below[group_of == g]) for g in range(group_of.max() + 1)]
        branches.append(Branch(parent, below, group_of))
    return branches


def used_columns(rows: Matrix) -> tuple[Matrix, Integers]:
    """The rows without the columns that all of them lack, and the columns that are left."""
    if not is_sparse(rows):
        return rows, np.arange(rows.shape[1])
    is_used = np.zeros(rows.shape[1], bool)
    is_used[rows.indices] = True
    columns = np.flatnonzero(is_used)
    place_of = np.empty(rows.shape[1], np.int32)
    place_of[columns] = np.arange(len(columns))
    parts = (rows.data, place_of[rows.indices], rows.indptr)
    return csr_array(parts, shape=(rows.shape[0], len(columns))), columns


def _groups(centroids: Matrix, rng: np.random.Generator) -> Integers:
    """Spherical k-means, from classes drawn at random."""
    size = centroids.shape[0]
    count = min(_MOST_CHILDREN, -(-size // _CLASSES_A_GROUP))
    centroids = used_columns(centroids)[0]
    means = centroids[rng.choice(size, count, replace=False)]
    group_of = np.empty(size, np.int32)
    for turn in range(_ROUNDS):
        if turn:
            members = (np.ones(size, np.float32), (group_of, np.arange(size, dtype=np.int32)))
            means = csr_array(members, shape=(count, size)) @ centroids
        by_column = unit_rows(means).T
        by_column = Packed.of(by_column.tocsr()) if is_sparse(means) else by_column.copy()
        for part in blocks(size, count):
            group_of[part] = dense_product(centroids[part], by_column).argmax(axis=1)
    if np.bincount(group_of).max() > _LOPSIDED * size:
        group_of[np.argsort(group_of, kind="stable")] = np.arange(size) * count // size
    return np.unique(group_of, return_inverse=True)[1]
