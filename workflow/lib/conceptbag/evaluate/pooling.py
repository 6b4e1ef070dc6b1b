"""A candidate's folds as one test set, so that its figures agree with its counts."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.shortlists import keeping, with_values
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.stats.ranking_measures import TOP


def pooled(folds: Iterable[HeldOut], threshold: str) -> HeldOut:
    """Fold after fold, with the threshold's decisions as the tuned ones.

    Only the scores of each document's true, given and best classes are kept.
    """
    parts = [_shortlisted(fold, threshold) for fold in folds]
    whole = parts[0].truth.including(
        list(dict.fromkeys(name for part in parts for name in part.truth.classes))
    )
    blocks = []
    for part in parts:
        columns = whole.columns_of(part.truth.classes)
        own = (part.truth.labels, part.scores, part.tuned_decisions)
        blocks.append([placed(matrix, columns, len(whole.classes)) for matrix in own])
    labels, scores, decisions = (vstack(each, format="csr") for each in zip(*blocks, strict=True))
    truth = Truth.of(whole.classes, labels, whole.examples)
    return replace(parts[0], truth=truth, scores=scores, tuned_decisions=decisions)


def _shortlisted(fold: HeldOut, threshold: str) -> HeldOut:
    given = fold.decisions(threshold)
    cells = (given + fold.truth.labels + fold.top(TOP)).sorted_indices()
    scores = fold.scores_at(cells)
    listed = keeping(with_values(cells, scores), scores > -np.inf)
    return replace(fold, scores=listed, tuned_decisions=given)
