"""All of a class's texts as one document, which keeps the rare terms that a centroid drops."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import (
    Floats,
    Matrix,
    inverse_lengths,
    squared,
    squared_lengths,
    unit_rows,
    with_values,
)
from conceptbag.arrays.shortlists import renumbered
from conceptbag.artifacts import Artifact
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import largest_products, sums_at
from conceptbag.represent.weighting import scale_columns, smooth_idf

CLASS_TERMS = "class terms"  # the member's name
MOST_WITH_TERMS = 2000  # classes that have examples; a common term has an entry for each
_MOST_TERMS = 10_000  # of a class


@dataclass(frozen=True)
class ClassTerms(Artifact):
    by_term: Packed  # terms by classes: log(1 + the class's texts that have the term)
    idf: Floats  # of each term, with the classes as documents
    scales: Floats  # what takes each class's weighted terms to unit length

    def __post_init__(self) -> None:
        if (*self.idf.shape, *self.scales.shape) != self.by_term.shape:
            raise ValueError("the classes' terms do not fit their weights")

    @classmethod
    def fit(cls, rows: Matrix, labels: Matrix) -> Self:
        members = labels.T.tocsr()
        taught = np.flatnonzero(np.diff(members.indptr))
        present = Packed.of(with_values(rows, np.sign(rows.data)))
        counts = largest_products(members[taught], present, _MOST_TERMS).log1p()
        idf, scales = smooth_idf(counts), np.ones(labels.shape[1], np.float32)
        scales[taught] = inverse_lengths(squared_lengths(scale_columns(counts, idf)))
        by_term = counts.T.tocsr()
        return cls(Packed.of(renumbered(by_term, taught, len(scales))), idf, scales)

    def cosines(self, rows: Matrix, pairs: Matrix) -> Floats:
        """For each pair of a text and a class. A term that few classes have counts most."""
        weighted = unit_rows(with_values(rows, self.idf[rows.indices]))
        products = sums_at(scale_columns(weighted, self.idf), self.by_term, pairs)
        return products * self.scales[pairs.indices]

    def cover(self, rows: Matrix, pairs: Matrix) -> Floats:
        """How much of the text's weight the class's texts hold, whatever else they hold."""
        return sums_at(squared(rows), self.by_term, pairs)
