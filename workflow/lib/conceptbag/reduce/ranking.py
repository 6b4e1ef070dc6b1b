"""How well each feature tells each class (Täckström 2005, §3.2.1; Bekkerman et al. 2001)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Integers,
    Matrix,
    inverse_lengths,
    squared_lengths,
)
from conceptbag.artifacts import Artifact
from conceptbag.io.progress import progress
from conceptbag.represent.features import column_batches, multiply


@dataclass(frozen=True)
class Ranking(Artifact):
    """A row for each class and a column for each feature."""

    values: Floats
    signs: Integers  # +1 where having the feature, or more of it, speaks for the class

    def best(self, count: int) -> Integers:
        return best_columns(self.values, count)


def best_columns(values: Floats, count: int) -> Integers:
    return np.argsort(-values, axis=-1, kind="stable")[..., :count]


def _entropy(hits: Any, size: Any) -> Any:
    """Eq. 3.4, in bits."""
    share = hits / np.maximum(size, 1)
    return -sum(part * np.log2(np.where(part > 0, part, 1)) for part in (share, 1 - share))


def _evaluate(
    criterion: str, having: Any, positives_having: Any, labels: Booleans, sizes: Any = None
) -> Ranking:
    """Rank by each class's two-by-two table, in which a document counts once or by its size."""
    sizes = np.ones(len(labels)) if sizes is None else sizes
    n, positives = sizes.sum(), (sizes @ labels)[:, None]
    having, positives_having = having.astype(float), positives_having.astype(float)
    signs = np.where(positives_having * n >= having * positives, 1, -1).astype(np.int8)
    if criterion == "document-frequency":
        return Ranking(np.broadcast_to(having, signs.shape).astype(np.float32), signs)
    left = having * _entropy(positives_having, having)
    left += (n - having) * _entropy(positives - positives_having, n - having)
    gain = np.maximum(_entropy(positives, n) - left / n, 0)  # eq. 3.2, and the slides' I(w, c)
    if criterion in ("gain-ratio", "weka-gain-ratio"):
        # Eq. 3.3 divides by the class's entropy, and WEKA by the split's.
        divisor = _entropy(positives if criterion == "gain-ratio" else having, n)
        gain /= np.where(divisor > 0, divisor, np.inf)
    return Ranking(gain.astype(np.float32), signs)


def _by_presence(present: Matrix, labels: Booleans, criterion: str) -> Ranking:
    present = present.astype(np.float32)
    positives_having = (present.T @ labels.astype(np.float32)).T
    return _evaluate(criterion, present.sum(axis=0)[None, :], positives_having, labels)


def rank_words(counts: Matrix, labels: Booleans, criterion: str) -> Ranking:
    """A word is present or absent."""
    return _by_presence(counts > 0, labels, criterion)


def rank_by_occurrences(counts: Matrix, labels: Booleans) -> Ranking:
    """Mutual information over the running words, each of which has its document's classes."""
    counts = counts.astype(np.float64)
    table = counts.sum(axis=0)[None, :], (counts.T @ labels.astype(np.float64)).T
    return _evaluate("mutual-information", *table, labels, counts.sum(axis=1))


def rank_concepts(
    weights: Matrix, factors: list[Matrix], labels: Booleans, criterion: str
) -> Ranking:
    """A concept is above or below its best cut, in document vectors of unit length."""
    from conceptbag.reduce.best_cuts import best_cut_counts

    slices = list(column_batches(weights, factors))
    squares = sum(squared_lengths(multiply(weights, factors, columns)) for columns in slices)
    scale = inverse_lengths(np.asarray(squares))[:, None]
    parts = []
    for columns in progress(slices, "Ranking concepts"):
        block = multiply(weights, factors, columns) * scale
        if criterion == "document-frequency":
            parts.append(_by_presence(block != 0, labels, criterion))
        else:
            parts.append(_evaluate(criterion, *best_cut_counts(block, labels), labels))
    return Ranking(np.hstack([p.values for p in parts]), np.hstack([p.signs for p in parts]))
