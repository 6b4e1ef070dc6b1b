"""The inner folds, on which the automatic model learns how far to trust each member.

A fold is two masks over the training texts: those that are learned from, and those held out. With
dates, the latest texts are held out from the earlier ones. A large corpus scores only some folds.
"""

from itertools import islice

import numpy as np

from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.ties import CHOSEN, Ties
from conceptbag.splitting.by_time import (
    LATER_HALF,
    UsedAndHeldOut,
    latest_windows,
    used_and_held_out,
)
from conceptbag.splitting.stratified import NEVER_HELD_OUT, stratified_folds, stratified_holdout

_FOLDS, _FOLDS_APART = 5, 3
_ENOUGH_TO_STACK = 15_000  # held-out texts
_ENOUGH_TO_RANK, _ENOUGH_LABELS = 25_000, 100_000  # held-out texts, and their labels
_ENOUGH_UNSEEN = 10  # labels of a fold whose class the other folds lack
_MOST_HIDDEN = 0.1  # of the documents


def folds_for_stacking(labels: Booleans, ties: Ties, seed: int) -> UsedAndHeldOut:
    """Stratified folds, so that every class has held-out examples to weigh its members by."""
    enough, units = _ENOUGH_TO_STACK / len(labels), ties.units(np.arange(len(labels)))
    wanted = int(np.ceil(_FOLDS * min(1, enough)))
    fold_of, dates = latest_windows(ties, wanted, min(LATER_HALF, enough)), ties.dates
    if fold_of is None and _FOLDS * enough < 1:
        fold_of, dates = stratified_holdout(labels, units, enough, seed), None
    elif fold_of is None:
        drawn = stratified_folds(labels, units, _FOLDS, seed)
        fold_of, dates = np.where(drawn < wanted, drawn, NEVER_HELD_OUT), None
        if wanted == _FOLDS and 2 * np.count_nonzero(ties.reviewed == CHOSEN) > len(labels):
            fold_of = _random_texts_apart(fold_of, units, ties)
    return list(used_and_held_out(fold_of, dates))


def folds_for_ranking(labels: Matrix, ties: Ties, seed: int) -> UsedAndHeldOut:
    """Random folds, not stratified, so that a class is as often new as it will be in use."""
    rng, units = np.random.default_rng(seed), ties.units(np.arange(labels.shape[0]))
    count = max(_FOLDS, -(-len(units) // _ENOUGH_TO_RANK))
    enough = min(_ENOUGH_TO_RANK / len(units), _ENOUGH_LABELS / labels.nnz)
    wanted = max(1, round(count * enough))
    fold_of, dates = latest_windows(ties, min(count, wanted), min(LATER_HALF, enough)), ties.dates
    if fold_of is None:
        fold_of, dates = rng.permutation(units.max() + 1)[units] % count, None
    folds = list(islice(used_and_held_out(fold_of, dates), wanted))
    if labels.sum(axis=0).all():  # no class is known by its name alone
        return folds
    return [(used & ~_hidden(labels, used, own, rng), own) for used, own in folds]


def random_parts(units: Integers, count: int) -> list[Booleans]:
    """Masks that deal the texts into parts and keep each unit whole. None if units are too few."""
    distinct, unit_of = np.unique(units, return_inverse=True)
    part_of = np.random.default_rng(0).permutation(len(distinct))[unit_of] % count
    return [part_of == part for part in range(count if len(distinct) >= count else 0)]


def _random_texts_apart(fold_of: Integers, units: Integers, ties: Ties) -> Integers:
    """Give the random texts small folds of their own, so that all chosen texts teach their models.

    A chosen text has few like it, so a model that lacks a fifth of them is much worse.
    """
    is_apart = np.isin(units, units[ties.reviewed == 0])
    is_held_out, fold_of = fold_of != NEVER_HELD_OUT, fold_of.copy()
    apart = np.where(is_apart, _FOLDS + fold_of % _FOLDS_APART, fold_of)
    fold_of[is_held_out] = np.unique(apart[is_held_out], return_inverse=True)[1]
    return fold_of


def _hidden(
    labels: Matrix, used: Booleans, held_out: Booleans, rng: np.random.Generator
) -> Booleans:
    """Texts to leave out of a fold, so that a few small classes are new to it.

    Where no class is new by chance, the ranker would never see that a name alone can tell one.
    """
    inside, outside = labels[used].sum(axis=0), labels[held_out].sum(axis=0)
    lacking = _ENOUGH_UNSEEN - outside[inside == 0].sum()
    both = rng.permutation(np.flatnonzero((inside > 0) & (outside > 0)))
    smallest = both[np.argsort(inside[both], kind="stable")]
    is_needed = np.cumsum(outside[smallest]) - outside[smallest] < lacking
    is_affordable = np.cumsum(inside[smallest]) <= _MOST_HIDDEN * used.sum()
    return labels[:, smallest[is_needed & is_affordable]].sum(axis=1) > 0
