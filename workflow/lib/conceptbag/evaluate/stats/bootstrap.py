"""The paired bootstrap over documents, for the measures as the tables average them.

The same groups, folds and seed give the same resamples in every call.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from conceptbag.arrays.matrices import Floats, Integers, Matrix, batches
from conceptbag.learn.measures import Confusion

RESAMPLES = 1000


class Drawing(NamedTuple):
    """How the tested documents are resampled. The arrays list them in fold order."""

    groups: Integers  # documents with one number are drawn together
    fold_of: Integers
    seed: int
    test_to_training: float  # a mean fold's test documents for each of its training documents


class Resampled(NamedTuple):
    """One system's F1 in each resample. NaN where a resample drew no example to find."""

    micro: Floats
    macro: Floats
    classes: Floats  # a column for each class, if they were asked for


def resample_f1(
    truth: Matrix,
    systems: Sequence[Matrix],
    groups: Integers,
    fold_of: Integers,
    seed: int,
    by_class: bool = True,
) -> list[Resampled]:
    """F1 in each resample, for each of `systems`: decisions that are shaped as `truth`."""
    truth, width = csr_array(truth), truth.shape[1]
    events = [e for s in map(csr_array, systems) for e in (truth * s, s > truth, truth > s)]
    micro, macro, classes = [], [], []
    for folds in _resampled_sums(hstack(events, format="csr"), groups, fold_of, seed):
        pooled, each = _Mean(), _Mean()
        for sums in folds:
            tp, fp, fn = sums.reshape(len(systems), 3, width, -1).transpose(1, 0, 3, 2)
            pooled.add(_f1(tp.sum(axis=-1), fp.sum(axis=-1), fn.sum(axis=-1)))
            each.add(_f1(tp, fp, fn))
        means = each.value
        micro.append(pooled.value)
        macro.append(_ratio(np.nansum(means, axis=-1), (~np.isnan(means)).sum(axis=-1)))
        classes.append(means if by_class else means[..., :0].copy())
    parts = (np.concatenate(part, axis=1) for part in (micro, macro, classes))
    return [Resampled(*system) for system in zip(*parts, strict=True)]


def resample_ratios(
    parts: Floats, wholes: Floats, groups: Integers, fold_of: Integers, seed: int
) -> Floats:
    """For measures that divide one sum over documents by another: measures by resamples.

    `parts` and `wholes` have a row for each document, and a column for each measure.
    """
    means = []
    for folds in _resampled_sums(csr_array(np.hstack([parts, wholes])), groups, fold_of, seed):
        mean = _Mean()
        for sums in folds:
            mean.add(_ratio(*np.split(sums, 2)))
        means.append(mean.value)
    return np.hstack(means)


def f1_by_fold(truth: Matrix, decisions: Matrix, fold_of: Integers) -> Resampled:
    """The observed F1 of each fold, in the form that `resample_f1` gives for each resample."""
    events = (truth * decisions, decisions > truth, truth > decisions)
    tp, fp, fn = ((_members(fold_of) @ own).toarray().astype(float) for own in events)
    classes = _f1(tp, fp, fn)
    macro = _ratio(np.nansum(classes, axis=1), (~np.isnan(classes)).sum(axis=1))
    return Resampled(_f1(tp.sum(axis=1), fp.sum(axis=1), fn.sum(axis=1)), macro, classes)


def ratios_by_fold(parts: Floats, wholes: Floats, fold_of: Integers) -> Floats:
    """The observed values of the measures of `resample_ratios`: measures by folds."""
    return _ratio(_members(fold_of) @ parts, _members(fold_of) @ wholes).T


def _members(numbers: Integers, count: int | None = None) -> Matrix:
    """A 0/1 matrix, numbers by rows. Multiplying by it sums the rows that share a number."""
    shape = (count or numbers.max() + 1, len(numbers))
    return csr_array((np.ones(len(numbers), np.float32), (numbers, np.arange(len(numbers)))), shape)


def centred(macro: Floats, observed: float) -> Floats:
    """Resamples of macro-F1, moved to the observed mean, as resampling biases small classes."""
    return np.clip(macro - (np.nanmean(macro) - observed), 0, 1)


def examples_by_class(truth: Matrix, groups: Integers) -> Integers:
    """How many different texts of each class were tested."""
    (rows, columns), width = truth.nonzero(), truth.shape[1]
    pairs = np.unique(groups[rows].astype(np.int64) * width + columns)
    return np.bincount(pairs % width, minlength=width)


def _resampled_sums(
    values: Matrix, groups: Integers, fold_of: Integers, seed: int
) -> Iterator[Iterator[Floats]]:
    """For each batch of resamples and each fold in turn, the columns' sums by the resamples.

    Groups are drawn within each fold. If several folds test one group, as repeats do, there is
    one draw for all folds, so that no document counts as two.
    """
    rng, folds = np.random.default_rng(seed), []
    parts = [np.flatnonzero(fold_of == fold) for fold in np.unique(fold_of)]
    numbers = [np.unique(groups[rows], return_inverse=True)[1] for rows in parts]
    distinct, group_of = np.unique(groups, return_inverse=True)
    if sum(own.max() + 1 for own in numbers) > len(distinct):
        sums = [(_members(group_of[rows], len(distinct)) @ values[rows]).T for rows in parts]
        for batch in batches(RESAMPLES, max(sums[0].shape)):
            draws = np.ascontiguousarray(_draws(len(distinct), batch.stop - batch.start, rng))
            yield (by_group @ draws for by_group in sums)
        return
    for rows, own in zip(parts, numbers, strict=True):
        folds.append(((_members(own) @ values[rows]).T, deepcopy(rng)))
        # A fold's draws follow the last of the fold before, however the resamples are batched.
        for _ in range(RESAMPLES if rows is not parts[-1] else 0):
            rng.integers(own.max() + 1, size=own.max() + 1)
    for batch in batches(RESAMPLES, max(max(by_group.shape) for by_group, _ in folds)):
        count = batch.stop - batch.start
        yield (by_group @ _draws(by_group.shape[1], count, own) for by_group, own in folds)


def _draws(groups: int, resamples: int, rng: np.random.Generator) -> Floats:
    """How often each group is drawn, with a column for each resample."""
    draws = np.empty((resamples, groups), np.float32)
    for row in draws:
        row[:] = np.bincount(rng.integers(groups, size=groups), minlength=groups)
    return draws.T


def _f1(tp: Floats, fp: Floats, fn: Floats) -> Floats:
    return np.where(tp + fn > 0, Confusion(tp, fp, fn, 0).f(), np.nan)


def _ratio(part: Matrix, whole: Matrix) -> Floats:
    return np.divide(part, whole, out=np.full_like(part, np.nan), where=whole > 0)


class _Mean:
    """The mean of arrays that come one at a time, leaving out NaN."""

    def __init__(self) -> None:
        self._total: Matrix = 0
        self._count: Matrix = np.int16(0)

    def add(self, values: Floats) -> None:
        self._total = self._total + np.nan_to_num(values)
        self._count = self._count + ~np.isnan(values)

    @property
    def value(self) -> Floats:
        return _ratio(self._total, self._count)
