"""Scores for training documents, from models that were fitted without them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Floats, Integers, Matrix, is_sparse
from conceptbag.shortlists import best_in_rows, keeping, ranks, values_at, with_values

LIKELIEST_KEPT = 20


@dataclass(frozen=True)
class HeldOutScores(Artifact):
    """Sparse, documents by classes: each document's likeliest classes and its true ones."""

    rows: Integers  # which of the training documents these are
    scores: Matrix
    labels: Matrix
    groups: Integers | None = None  # shared by identical texts; None before format version 4

    @classmethod
    def of(
        cls, rows: Integers, scores: Matrix, labels: Matrix, groups: Integers | None = None
    ) -> Self:
        """From dense scores or a shortlist. A true class that a shortlist lacks has no score."""
        labels = csr_array(labels)
        if is_sparse(scores):
            kept = keeping(scores, (ranks(scores) < LIKELIEST_KEPT) | values_at(labels, scores))
        else:
            likeliest = best_in_rows(scores, LIKELIEST_KEPT)
            places = labels + with_values(likeliest, np.ones(likeliest.nnz, bool))
            kept = with_values(places, values_at(scores, places))
        return cls(rows, with_values(kept, kept.data.astype(np.float32)), labels, groups)

    def decisive(self, thresholds: Floats) -> Self:
        """Only the scores of true classes, and those that any rule decides by or is unsure by."""
        scores = self.scores
        leads = with_values(scores, (scores.data - thresholds[scores.indices]).astype(np.float32))
        is_near = (ranks(scores) < 2) | (ranks(leads) == 0)
        kept = is_near | (scores.data > 0) | (leads.data > 0) | values_at(self.labels, scores)
        return replace(self, scores=keeping(scores, kept))

    def fits(self, classes: int) -> bool:
        """Whether the parts fit each other and a model of so many classes."""
        has_groups = self.groups is None or self.groups.shape == self.rows.shape
        return has_groups and self.scores.shape == self.labels.shape == (len(self.rows), classes)
