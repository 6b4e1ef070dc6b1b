"""Held-out probabilities that the stack's own fit does not flatter."""

from dataclasses import replace

import numpy as np

from conceptbag.auto.training import MemberScores
from conceptbag.matrices import Floats, Integers

_FOLDS = 5
# A stack with more to learn from hardly fits any one document, and takes longer to fit again.
_MOST_DOCUMENTS, _MOST_A_CLASS = 4000, 50


def fair_probabilities(
    inner: MemberScores, probabilities: Floats, groups: Integers, exclusive: bool
) -> Floats:
    """In a small corpus, each document's are those of a stack that was fitted without its group."""
    documents, classes = probabilities.shape
    if documents > min(_MOST_DOCUMENTS, _MOST_A_CLASS * classes) or len(set(groups)) < _FOLDS:
        return probabilities
    fold_of = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _FOLDS
    fair = np.empty_like(probabilities)
    for fold in range(_FOLDS):
        used = fold_of != fold
        others = replace(
            inner, rows=inner.rows[used], scores=inner.scores[:, used], labels=inner.labels[used],
            known=inner.known[used], weights=None if inner.weights is None else inner.weights[used],
        )  # fmt: skip
        fair[~used] = others.fit_stack(exclusive).probabilities(inner.scores[:, ~used])
    return fair
