"""Splits by time: a window of documents is held out, and only earlier ones are learned from."""

from collections.abc import Iterator

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.corpora.ties import Ties
from conceptbag.splitting.stratified import NEVER_HELD_OUT, held_out_parts

LATER_HALF = 0.5  # what inner folds hold out: a model fitted on less would say too little

_LEAST_INNER_SHARE = 0.2  # of the documents that were to be held out
_LEAST_PAST = 0.2  # of all, before the first inner window

UsedAndHeldOut = list[tuple[Booleans, Booleans]]  # for each fold


def growing_windows(ties: Ties, count: int) -> Integers:
    """Each document's fold. The first of count + 1 equal stretches of time is only trained on.

    With too few different dates, there are fewer folds.
    """
    dates, nearest = _nearest_starts(ties, np.arange(1, count + 1) / (count + 1))
    steps = np.arange(len(nearest))
    # A date that many documents have must not begin two windows.
    places = np.minimum(np.maximum.accumulate(nearest - steps), len(dates) - count) + steps
    return _windows(ties, dates[places[places >= 0]])


def latest_windows(ties: Ties, count: int, share: float) -> Integers | None:
    """Inner folds over the latest share of the documents, with the latest as fold 0.

    None if there are no dates, or if they leave too little on either side.
    """
    if ties.dates is None:
        return None
    dates, nearest = _nearest_starts(ties, 1 - share + share * np.arange(count) / count)
    judging = ties.judging(np.ones(len(ties.dates), bool))
    own = ties.dates[judging]
    starts = [date for date in np.unique(dates[nearest]) if (own < date).mean() >= _LEAST_PAST]
    fold_of = _windows(ties, np.array(starts, int))
    is_held_out = fold_of != NEVER_HELD_OUT
    if is_held_out[judging].sum() < max(1, _LEAST_INNER_SHARE * share * len(own)):
        return None
    fold_of[is_held_out] = np.unique(-fold_of[is_held_out], return_inverse=True)[1]
    return fold_of


def used_for(held_out: Booleans, dates: Integers | None) -> Booleans:
    """The documents to fit on: all others, or with dates the earlier ones."""
    return ~held_out if dates is None else dates < dates[held_out].min()


def used_and_held_out(
    fold_of: Integers, dates: Integers | None
) -> Iterator[tuple[Booleans, Booleans]]:
    return ((used_for(held_out, dates), held_out) for held_out in held_out_parts(fold_of))


def _nearest_starts(ties: Ties, shares: Floats) -> tuple[Integers, Integers]:
    """The dates that can begin a window, and which have nearest these shares before them."""
    dates = np.asarray(ties.dates)
    dates, sizes = np.unique(dates[ties.judging(np.ones(len(dates), bool))], return_counts=True)
    before = np.cumsum(sizes)[:-1] / sizes.sum()
    nearest = [np.abs(before - share).argmin() for share in shares if len(before)]
    return dates[1:], np.array(nearest, int)


def _windows(ties: Ties, starts: Integers) -> Integers:
    """A document whose group has come in an earlier window is not held out."""
    windows = np.searchsorted(starts, np.asarray(ties.dates), side="right") - 1
    if ties.groups is None:
        return windows
    first = np.full(ties.groups.max() + 1, len(starts))
    np.minimum.at(first, ties.groups, windows)
    return np.where(windows == first[ties.groups], windows, NEVER_HELD_OUT)
