"""What a learner sees, and the fitted map that takes any document there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    batches,
    dense,
    is_sparse,
    unit_rows,
)
from conceptbag.arrays.row_products import sparse_product
from conceptbag.artifacts import Artifact, load_record
from conceptbag.io.storage import PathLike
from conceptbag.represent.weighting import tf_idf


def multiply(rows: Matrix, factors: list[Matrix], columns: slice = slice(None)) -> Floats:
    """Some columns of `rows @ factors[0] @ ...`, never forming a dense square of terms."""
    block = factors[-1][:, columns]
    for factor in reversed(factors[:-1]):
        block = factor @ block
    return rows @ dense(block)


def column_batches(rows: Matrix, factors: list[Matrix]) -> Iterator[slice]:
    return batches(factors[-1].shape[1], max(rows.shape))


def bag_of_concepts(weights: Matrix, factors: list[Matrix]) -> Floats:
    """Sum each document's concept vectors by term weight (Täckström 2005, §2.2.3)."""
    sums = np.empty((weights.shape[0], factors[-1].shape[1]), np.float32)
    for columns in column_batches(weights, factors):
        sums[:, columns] = multiply(weights, factors, columns)
    return sums


def largest_concepts(weights: Matrix, vectors: Floats) -> Floats:
    """In each dimension, the largest of a document's weighted concept vectors. No term gives 0."""
    largest = np.zeros((weights.shape[0], vectors.shape[1]), np.float32)
    for row in np.flatnonzero(np.diff(weights.indptr)):
        entries = slice(*weights.indptr[row : row + 2])
        largest[row] = (weights.data[entries, None] * vectors[weights.indices[entries]]).max(axis=0)
    return largest


def side_by_side(parts: Sequence[Matrix], weight: float) -> Matrix:
    """Unit rows that join the first part at length 1 to each other part at the length `weight`."""
    first, *rest = (unit_rows(part).astype(np.float32, copy=False) for part in parts)
    blocks = [first, *(np.float32(weight) * part for part in rest)]
    if any(map(is_sparse, blocks)):
        return unit_rows(hstack(list(map(csr_array, blocks)), format="csr"))
    return unit_rows(np.hstack(blocks))


@dataclass(frozen=True)
class FeatureMap(Artifact):
    """Takes a document's row in the bag of words to its features."""

    factors: list[Matrix] = field(default_factory=list)
    keeps_sparse: bool = False  # the one factor is sparse, and so are the features
    idf: Floats | None = None  # weights the merged terms
    unit: bool = True
    by_maximum: bool = False  # in place of the sum, over the rows of the one dense factor

    def __call__(self, rows: Matrix) -> Matrix:
        if self.by_maximum:
            rows = largest_concepts(rows, self.factors[0])
        elif self.keeps_sparse and self.idf is not None:
            rows = sparse_product(rows, self.factors[0].tocsr())
        elif self.factors:
            rows = (
                rows @ self.factors[0] if self.keeps_sparse else bag_of_concepts(rows, self.factors)
            )
        if self.idf is not None:
            rows = tf_idf(rows, self.idf)
        if is_sparse(rows) and not rows.has_sorted_indices:
            rows = rows.sorted_indices()
        return unit_rows(rows) if self.unit else rows


@dataclass(frozen=True)
class Features(Artifact):
    """What a representation's `fit` gives."""

    matrix: Matrix  # a row for each labelled training document
    feature_map: dict[str, Any]  # a record of what `transform` needs, such as a `FeatureMap`
    # With local selection: each class's columns of `matrix`, and whether to rescale to unit length.
    columns: Integers | None = None
    unit_after_selection: bool = False
    # If the map has learned the labels: the training rows under a map without each inner fold's.
    inner_matrices: list[Matrix] | None = None

    @classmethod
    def mapped(cls, rows: Matrix, feature_map: FeatureMap, **rest: Any) -> Self:
        return cls(feature_map(rows), feature_map.record(), **rest)

    @classmethod
    def load_for_learning(cls, path: PathLike) -> Self:
        parts = load_record(path, only=[f.name for f in fields(cls) if f.name != "feature_map"])
        return cls(feature_map={}, **parts)

    def with_matrix(self, matrix: Matrix) -> "Features":
        """The features of other documents, with the same columns for each class."""
        return Features(matrix, {}, self.columns, self.unit_after_selection)

    def by_class(self, classes: int) -> Iterator[tuple[list[int], Matrix]]:
        """Each matrix, with the classes that learn from it."""
        if self.columns is None:
            yield list(range(classes)), self.matrix
            return
        for label, columns in enumerate(self.columns):
            chosen = (
                self.matrix[:, columns] if is_sparse(self.matrix) else self.matrix.take(columns, 1)
            )
            yield [label], unit_rows(chosen) if self.unit_after_selection else chosen

    @property
    def dimensions(self) -> int:
        return int(np.shape(self.matrix if self.columns is None else self.columns)[1])
