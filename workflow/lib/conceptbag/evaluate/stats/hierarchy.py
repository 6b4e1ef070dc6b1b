"""Hierarchical F1, which gives credit for a class near the true one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.learn.measures import Confusion


@dataclass(frozen=True)
class Hierarchy:
    row_of: dict[str, int]
    broader: Matrix

    @classmethod
    def of(cls, vocabulary: Vocabulary | None) -> "Hierarchy | None":
        """None if no class has a broader one."""
        if vocabulary is None or not vocabulary.broader.nnz:
            return None
        rows = list(enumerate(vocabulary.ids))
        # MeSH headings may be listed in any letter case.
        row_of = {name.casefold(): row for row, name in rows} | {name: row for row, name in rows}
        return cls(row_of, csr_array(vocabulary.broader, dtype=bool))

    def lineages(self, classes: Sequence[str]) -> Matrix:
        """A row for each class, which marks it and its ancestors. An unknown class stands alone."""
        rows = np.array([self.row_of.get(c, self.row_of.get(c.casefold(), -1)) for c in classes])
        known = np.flatnonzero(rows >= 0)
        shape = (len(classes), self.broader.shape[0])
        reached = newest = csr_array((np.ones(len(known), bool), (known, rows[known])), shape)
        while newest.nnz:  # only what is new goes on, so a cycle ends
            newest = (newest @ self.broader) > reached
            reached = reached + newest
        alone = eye_array(len(classes), dtype=bool, format="csr")[:, np.flatnonzero(rows < 0)]
        return hstack([reached, alone], format="csr")


def hierarchical_f1(truth: Matrix, decisions: Matrix, lineages: Matrix) -> float:
    """Micro-F1 once the true and the given classes are both extended by their ancestors."""
    true, given = (csr_array(labels, dtype=bool) @ lineages for labels in (truth, decisions))
    hits = (true * given).nnz
    return float(Confusion(hits, given.nnz - hits, true.nnz - hits, 0).f())
