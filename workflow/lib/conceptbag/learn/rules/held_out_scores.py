"""Scores for training documents, from models that were fitted without them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import best_in_rows, keeping, ranks, values_at
from conceptbag.artifacts import Artifact
from conceptbag.corpora.ties import Ties

LIKELIEST_KEPT = 20  # classes of each document
# With fewer held-out texts, the choices that were made on them flatter any estimate too much.
LEAST_HELD_OUT = 30


@dataclass(frozen=True)
class HeldOutScores(Artifact):
    """Sparse, documents by classes: each document's likeliest classes and its true ones."""

    rows: Integers  # which of the training documents these are
    scores: Matrix
    labels: Matrix
    # A model has all of these. A fold's file leaves them out, since its study knows the groups.
    groups: Integers | None = None  # shared by identical texts
    units: Integers | None = None  # shared by related texts, and within a group
    decisions: Matrix | None = None  # by rules that were tuned without the document

    @classmethod
    def of(cls, rows: Integers, scores: Matrix, labels: Matrix, *rest: Any) -> Self:
        """From dense scores or a shortlist. A true class that a shortlist lacks has no score."""
        labels = csr_array(labels)
        if is_sparse(scores):
            kept = keeping(scores, (ranks(scores) < LIKELIEST_KEPT) | values_at(labels, scores))
        else:
            likeliest = best_in_rows(scores, LIKELIEST_KEPT)
            places = labels + with_values(likeliest, np.ones(likeliest.nnz, bool))
            kept = with_values(places, values_at(scores, places))
        return cls(rows, with_values(kept, kept.data.astype(np.float32)), labels, *rest)

    @classmethod
    def of_no_text(cls, classes: int) -> Self:
        none, labels = np.zeros(0, int), csr_array((0, classes), dtype=bool)
        return cls(none, labels.astype(np.float32), labels, none, none, labels)

    def judging(self, ties: Ties) -> Self:
        """Without reviewed documents, which are no random sample. `ties` are those of `rows`."""
        kept = np.flatnonzero(ties.judging(np.ones(len(self.rows), bool)))
        parts = self.record().items()
        return replace(self, **{name: own[kept] for name, own in parts if own is not None})

    @property
    def copies(self) -> Integers:
        """A number for each document, shared by identical texts."""
        return self.rows if self.groups is None else self.groups

    @property
    def independent(self) -> Integers:
        """A number for each document, shared by related texts, which err together."""
        return self.copies if self.units is None else self.units

    def decisive(self, thresholds: Floats) -> Self:
        """A smaller copy, with only true classes' scores and those that can decide an answer."""
        scores = self.scores
        leads = with_values(scores, (scores.data - thresholds[scores.indices]).astype(np.float32))
        is_near = (ranks(scores) < 2) | (ranks(leads) == 0)
        kept = is_near | (scores.data > 0) | (leads.data > 0) | values_at(self.labels, scores)
        return replace(self, scores=keeping(scores, kept))

    def fits(self, classes: int) -> bool:
        """Whether the parts fit each other and a model of so many classes."""
        has_groups = all(a is None or a.shape == self.rows.shape for a in (self.groups, self.units))
        matrices = (own for own in (self.scores, self.labels, self.decisions) if own is not None)
        return has_groups and all(own.shape == (len(self.rows), classes) for own in matrices)
