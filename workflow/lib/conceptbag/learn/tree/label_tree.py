"""A label tree: each node has a linear SVM for each child, fitted on that node's documents alone.

So a class meets only the documents of classes like it, and the work follows the labels given.
"""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    is_sparse,
    stack_sparse_rows,
    unit_rows,
)
from conceptbag.artifacts import Artifact
from conceptbag.learn.tree.class_groups import Branch, grow_branches, used_columns
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import blocks, dense_product, largest, largest_products
from conceptbag.learn.tree.siblings import fit_siblings

WORST_PATH = -100.0
NO_EXAMPLE = -10.0  # the margin of a class that no document has, which makes its path worse

_GROUPING_TERMS = 40  # of a centroid


@dataclass(frozen=True)
class LabelTree(Artifact):
    """A fitted tree. Its nodes are the branches, with the root first, and then the classes."""

    branches: int
    parents: Integers  # of each node
    weights: Matrix  # features by nodes; sparse if the features are
    biases: Floats

    def __post_init__(self) -> None:
        sizes = {self.weights.shape[1], len(self.parents), len(self.biases)}
        if len(sizes) > 1 or not self.parents.max() < self.branches <= len(self.parents):
            raise ValueError("the nodes of a label tree do not fit each other")

    def scores(self, rows: Matrix) -> tuple[Floats, Floats]:
        """Two scores for each of a block of unit rows and each class.

        The first is minus the squared hinge loss, summed over the path from the root to the class.
        The second is the margin of the class's own SVM.
        """
        margins = dense_product(rows, self.weights)
        paths = follow_paths(margins, self.biases, self.parents)
        return paths[:, self.branches :], margins[:, self.branches :]

    def shortlist(self, rows: Matrix, count: int) -> Matrix:
        """The classes with the best paths, for any number of rows."""
        paths = (self.scores(rows[part])[0] for part in blocks(rows.shape[0], len(self.biases)))
        best = [largest(part, count, WORST_PATH) for part in paths]
        return vstack(best, format="csr")


class FittedNodes(NamedTuple):
    """A tree as it is being fitted, with its nodes numbered as in `LabelTree`."""

    branches: int
    parents: Integers
    siblings: Iterator[tuple[Integers, Matrix, Floats]]  # a branch's children, weights and biases


def follow_paths(margins: Floats, biases: Floats, parents: Integers) -> Floats:
    """The paths to a tree's first nodes. Their `margins`, rows by nodes, get the biases added."""
    paths, nodes = np.empty_like(margins), slice(margins.shape[1])
    _follow_paths(margins, biases[nodes].copy(), parents[nodes].astype(np.uint32), paths)
    return paths


@compiled(nogil=True, error_model="numpy")
def _follow_paths(margins: Floats, biases: Floats, parents: Integers, paths: Floats) -> None:
    for row in range(len(margins)):
        own, path = margins[row], paths[row]
        path[0] = 0
        for node in range(1, len(own)):
            own[node] += biases[node]
            miss = max(np.float32(1) - own[node], np.float32(0))
            path[node] = path[parents[node]] - miss * miss


def class_centroids(rows: Matrix, labels: Matrix, terms: int = _GROUPING_TERMS) -> Matrix:
    """Each class's mean row, of unit length. A sparse one keeps only its heaviest `terms`."""
    members = labels.T.tocsr().astype(np.float32)
    if not is_sparse(rows):
        return unit_rows(members @ rows)
    packed, parts = Packed.of(rows), blocks(members.shape[0], terms)
    return stack_sparse_rows(unit_rows(largest_products(members[p], packed, terms)) for p in parts)


def fit_label_tree(rows: Matrix, labels: Matrix, workers: Executor, seed: int) -> LabelTree:
    """`rows` have unit length, and `labels` is sparse."""
    branches, parents, siblings = fit_nodes(rows, labels, workers, seed)
    children, weights, biases = zip(*siblings, strict=True)
    nodes = np.concatenate(children)
    all_biases = np.full(len(parents), NO_EXAMPLE, np.float32)
    all_biases[nodes] = np.concatenate(biases)
    return LabelTree(branches, parents, _by_node(weights, nodes, len(parents)), all_biases)


def fit_nodes(
    rows: Matrix,
    labels: Matrix,
    workers: Executor,
    seed: int,
    by_relevance: bool = False,
    is_small: bool = False,
) -> FittedNodes:
    """Group the classes, and start to fit the branches. For the options, see `fit_siblings`.

    Groups only save time, so the classes of a model that `is_small` are all the root's children.
    """
    members = labels.T.tocsr()
    taught = np.flatnonzero(np.diff(members.indptr))
    branches = [Branch(0, taught, None)]
    if not is_small:
        branches = grow_branches(class_centroids(rows, labels), taught, seed)
    parents = np.array([branch.parent for branch in branches] + [0] * labels.shape[1], np.int32)
    children = []
    for number, branch in enumerate(branches):
        if branch.group_of is None:
            children.append(len(branches) + branch.classes)
            parents[children[-1]] = number
        else:
            children.append(1 + np.flatnonzero(parents[1 : len(branches)] == number))

    def fit(branch: Branch) -> tuple[Matrix, Floats]:
        positives = members[branch.classes]
        if branch.group_of is not None:
            places = np.arange(len(branch.classes))
            positives = csr_array((places >= 0, (branch.group_of, places))) @ positives
        if branch is branches[0]:  # documents in no class are negatives here
            return fit_siblings(rows, positives, by_relevance, is_small)
        positives, documents = used_columns(positives)
        return fit_siblings(rows[documents], positives, by_relevance)

    fitted = zip(children, workers.map(fit, branches), strict=True)
    return FittedNodes(len(branches), parents, ((nodes, *own) for nodes, own in fitted))


def _by_node(weights: tuple[Matrix, ...], nodes: Integers, count: int) -> Matrix:
    if not is_sparse(weights[0]):
        whole = np.zeros((weights[0].shape[1], count), np.float32)
        whole[:, nodes] = np.vstack(weights).T
        return whole
    whole = vstack(weights, format="csr").T.tocsr()
    rounded = whole.data.astype(np.float16).astype(np.float32)  # which packs into half the room
    parts = (rounded, nodes.astype(np.int32)[whole.indices], whole.indptr)
    return csr_array(parts, shape=(whole.shape[0], count))
