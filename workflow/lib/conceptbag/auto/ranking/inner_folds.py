"""The inner folds on which the ranking model learns how far to trust its members."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.splitting.by_time import LATER_HALF, latest_windows, used_and_held_out

_FOLDS = 5
# A larger corpus scores fewer of its folds.
_ENOUGH_DOCUMENTS, _ENOUGH_LABELS = 25_000, 100_000
_ENOUGH_UNSEEN = 10  # labels of a fold whose class the other folds lack
_MOST_HIDDEN = 0.1  # of the documents


class InnerFold(NamedTuple):
    used: Integers
    held_out: Integers


def inner_folds(labels: Matrix, seed: int, ties: Ties = NO_TIES) -> list[InnerFold]:
    """Drawn at random and not stratified, so that a class is as often new as it will be in use."""
    rng, units = np.random.default_rng(seed), ties.units(np.arange(labels.shape[0]))
    count = max(_FOLDS, -(-len(units) // _ENOUGH_DOCUMENTS))
    enough = min(_ENOUGH_DOCUMENTS / len(units), _ENOUGH_LABELS / labels.nnz)
    wanted = max(1, round(count * enough))
    fold_of, dates = latest_windows(ties, min(count, wanted), min(LATER_HALF, enough)), ties.dates
    if fold_of is None:
        fold_of, dates = rng.permutation(units.max() + 1)[units] % count, None
    has_unseen_classes = not labels.sum(axis=0).all()
    folds = []
    for used, held_out in islice(used_and_held_out(fold_of, dates), wanted):
        if has_unseen_classes:
            used &= ~_hidden(labels, used, held_out, rng)
        folds.append(InnerFold(np.flatnonzero(used), np.flatnonzero(held_out)))
    return folds


def _hidden(
    labels: Matrix, used: Booleans, held_out: Booleans, rng: np.random.Generator
) -> Booleans:
    """The documents of a few small classes, where too few classes are new by chance.

    Without them the ranker would never see that a name alone can tell a class.
    """
    inside, outside = labels[used].sum(axis=0), labels[held_out].sum(axis=0)
    lacking = _ENOUGH_UNSEEN - outside[inside == 0].sum()
    both = rng.permutation(np.flatnonzero((inside > 0) & (outside > 0)))
    smallest = both[np.argsort(inside[both], kind="stable")]
    is_needed = np.cumsum(outside[smallest]) - outside[smallest] < lacking
    is_affordable = np.cumsum(inside[smallest]) <= _MOST_HIDDEN * used.sum()
    return labels[:, smallest[is_needed & is_affordable]].sum(axis=1) > 0
