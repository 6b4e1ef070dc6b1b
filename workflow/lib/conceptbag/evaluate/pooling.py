"""A candidate's folds as one test set, so that its figures agree with its counts."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import with_values
from conceptbag.arrays.shortlists import keeping
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.stats.ranking_measures import TOP


def pooled(folds: Iterable[HeldOut]) -> HeldOut:
    """The folds' documents in fold order, with scores for their true, given and best classes.

    A class's `examples` are the fewest that it had in a fold that tests it.
    """
    parts = list(map(_shortlisted, folds))
    whole = parts[0].truth.including(
        list(dict.fromkeys(name for part in parts for name in part.truth.classes))
    )
    blocks, examples = [], np.full(len(whole.classes), np.iinfo(int).max)
    for part in parts:
        columns = whole.columns_of(part.truth.classes)
        is_tested = part.truth.labels.sum(axis=0) > 0
        np.minimum.at(examples, columns[is_tested], part.truth.examples[is_tested])
        own = (part.truth.labels, part.scores, part.tuned_decisions)
        blocks.append([placed(matrix, columns, len(whole.classes)) for matrix in own])
    labels, scores, decisions = (vstack(each, format="csr") for each in zip(*blocks, strict=True))
    truth = Truth.of(whole.classes, labels, np.where(labels.sum(axis=0), examples, whole.examples))
    return replace(parts[0], truth=truth, scores=scores, tuned_decisions=decisions)


def _shortlisted(fold: HeldOut) -> HeldOut:
    cells = (fold.tuned_decisions + fold.truth.labels + fold.top(TOP)).sorted_indices()
    scores = fold.scores_at(cells)
    return replace(fold, scores=keeping(with_values(cells, scores), scores > -np.inf))
