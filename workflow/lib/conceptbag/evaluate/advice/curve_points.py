"""A point of the learning curve: a model fitted on a share of one fold's training part."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.artifacts import Record
from conceptbag.errors import ConceptbagError
from conceptbag.settings.study import Evaluation
from conceptbag.splitting.folds import Folds
from conceptbag.splitting.stratified import Split

_LEAST_TEXTS = 6  # distinct ones, to fit on and to tune by


def with_share(folds: Folds, fold: int, share: float, seed: int) -> Folds:
    """The fold's test documents, and so much of its training part.

    Each share holds the smaller ones, has the classes in their proportions, and keeps groups and
    identical texts together.
    """
    training = folds.training(fold)
    names = list(compress(folds.labels, training))
    turns = _turns(sparse_labels(names, classes_of(names)), folds.units[training], seed)
    kept = folds.fold_of == fold
    kept[training] = turns < share
    return folds.take(kept)


def _turns(labels: Matrix, groups: Integers, seed: int) -> Floats:
    """For each document, the share from which it is in. A stratum's are evenly spaced."""
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    by_size = np.argsort(np.argsort(labels.sum(axis=0), kind="stable"))
    rarest = np.full(labels.shape[0], labels.shape[1])  # a last stratum for those with no class
    np.minimum.at(rarest, row_numbers(labels), by_size[labels.indices])
    strata, rng = rarest[firsts], np.random.default_rng(seed)
    order = np.lexsort((rng.random(len(groups))[firsts], strata))
    sizes, turns = np.bincount(strata), np.empty(len(strata))
    turns[order] = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[strata[order]]
    return ((turns + rng.random(len(sizes))[strata]) / sizes[strata])[group_of]


def curve_point(
    fit: Callable[[Split], Record],
    folds: Folds,
    fold: int,
    share: float,
    evaluation: Evaluation,
    seed: int,
) -> Record:
    """`fit` gives a `FoldModels` record. `documents` is 0 where the share is too small."""
    smaller = with_share(folds, fold, share, seed)
    training = smaller.fold_of != fold
    kinds = set(map(frozenset, compress(smaller.labels, training)))
    if len(kinds) < 2 or len(set(smaller.groups[training])) < _LEAST_TEXTS:
        return {"documents": 0}
    split = smaller.split(str(fold), evaluation, seed)
    try:
        fitted = fit(split)
    except ConceptbagError as error:  # the whole part was fitted with the same settings
        return {"documents": 0, "error": str(error)}
    outputs = {key: fitted[key] for key in ("scores", "tuned_decisions", "dimensions")}
    return outputs | {"classes": fitted["classes"] or split.classes, "documents": len(split.train)}
