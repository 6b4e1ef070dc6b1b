"""Scores for training documents, from models that were fitted without them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Booleans, Floats, Integers, Matrix

_LIKELIEST_KEPT = 20


@dataclass(frozen=True)
class HeldOutScores(Artifact):
    """Sparse, documents by classes: each document's likeliest classes and its true ones."""

    rows: Integers  # which of the training documents these are
    scores: Matrix
    labels: Matrix

    @classmethod
    def of(cls, rows: Integers, scores: Floats, labels: Booleans) -> Self:
        kept = labels.copy()
        likeliest = np.argsort(-scores, axis=1, kind="stable")[:, :_LIKELIEST_KEPT]
        np.put_along_axis(kept, likeliest, True, axis=1)
        entries = (scores[kept].astype(np.float32), np.nonzero(kept))
        return cls(rows, csr_array(entries, shape=scores.shape), csr_array(labels))
