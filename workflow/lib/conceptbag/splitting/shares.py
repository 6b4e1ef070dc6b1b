"""A share of a training part, for a point of the learning curve."""

from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.inner_folds import inner_folds
from conceptbag.splitting.parts import TrainingPart

_LEAST_TEXTS = 6  # distinct ones, to fit on and to tune by


def share_of(
    part: TrainingPart, share: float, evaluation: EvaluationSettings
) -> TrainingPart | None:
    """A smaller training part, or None if it would be too small to learn from.

    Each share holds the smaller ones, has the classes in their proportions, and keeps groups and
    identical texts together.
    """
    copies, related, units = map(np.asarray, (part.copies, part.related, part.units))
    labels = part.labels
    kept = np.flatnonzero(_turns(csr_array(labels), units, part.seed) < share)
    counts = labels[kept].sum(axis=0)
    if np.isin(counts, (0, len(kept))).all() or len(set(copies[kept])) < _LEAST_TEXTS:
        return None
    labels, ties = labels[kept][:, np.flatnonzero(counts)], part.ties.take(kept)
    inner_fold, by_time = inner_folds(labels, ties, related[kept], evaluation, part.seed)
    return replace(
        part,
        classes=list(compress(part.classes, counts)),
        labels=labels,
        inner_fold=inner_fold,
        inner_by_time=by_time,
        ties=ties,
        copies=copies[kept],
        related=related[kept],
        units=units[kept],
        read=lambda name: part.documents.take(kept) if name == "labelled" else part.read(name),
    )


def _turns(labels: Matrix, groups: Integers, seed: int) -> Floats:
    """For each document, the least share that holds it. Within a class these are evenly spaced."""
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    by_size = np.argsort(np.argsort(labels.sum(axis=0), kind="stable"))
    rarest = np.full(labels.shape[0], labels.shape[1])  # a last stratum for those with no class
    np.minimum.at(rarest, row_numbers(labels), by_size[labels.indices])
    strata, rng = rarest[firsts], np.random.default_rng(seed)
    order = np.lexsort((rng.random(len(groups))[firsts], strata))
    sizes, turns = np.bincount(strata), np.empty(len(strata))
    turns[order] = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[strata[order]]
    return ((turns + rng.random(len(sizes))[strata]) / sizes[strata])[group_of]
