"""The paired bootstrap over documents, for F1 as the tables average it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from conceptbag.matrices import Booleans, Floats, Integers, batches
from conceptbag.measures import Confusion

RESAMPLES = 1000


class Resampled(NamedTuple):
    """One system's F1 in each resample. NaN where a resample drew no example to find."""

    micro: Floats
    macro: Floats
    classes: Floats  # a column for each class


def resample_f1(
    truth: Booleans, systems: Sequence[Booleans], groups: Integers, fold_of: Integers, seed: int
) -> list[Resampled]:
    """Every system's decisions meet the same resamples, drawn within each fold."""
    rng = np.random.default_rng(seed)
    micro, classes = [], []
    for fold in np.unique(fold_of):
        rows = fold_of == fold
        counts = _resampled_counts(truth[rows], [s[rows] for s in systems], groups[rows], rng)
        micro.append(_f1(counts.pooled()))
        classes.append(_f1(counts))
    by_class = _mean(np.array(classes), axis=0)
    parts = (_mean(np.array(micro), axis=0), _mean(by_class, axis=-1), by_class)
    return [Resampled(*system) for system in zip(*parts, strict=True)]


def _resampled_counts(
    truth: Booleans, systems: Sequence[Booleans], groups: Integers, rng: np.random.Generator
) -> Confusion:
    """Each count has the shape (systems, resamples, classes)."""
    _, group_of = np.unique(groups, return_inverse=True)
    members = csr_array((np.ones(len(groups), np.float32), (group_of, np.arange(len(groups)))))
    events = [csr_array(e) for s in systems for e in (truth & s, ~truth & s, truth & ~s)]
    by_group = (members @ hstack(events, format="csr")).T
    sums = np.hstack([by_group @ draws for draws in _draws(members.shape[0], rng)])
    tp, fp, fn = sums.reshape(len(systems), 3, truth.shape[1], RESAMPLES).transpose(1, 0, 3, 2)
    return Confusion(tp, fp, fn, np.zeros_like(tp))


def _draws(groups: int, rng: np.random.Generator) -> Iterator[Floats]:
    """How often each group is drawn, with a column for each resample of a batch."""
    for batch in batches(RESAMPLES, groups):
        draws = np.empty((batch.stop - batch.start, groups), np.float32)
        for row in draws:
            row[:] = np.bincount(rng.integers(groups, size=groups), minlength=groups)
        yield draws.T


def _f1(counts: Confusion) -> Floats:
    return np.where(counts.tp + counts.fn > 0, counts.f(), np.nan)


def _mean(values: Floats, axis: int) -> Floats:
    return np.ma.masked_invalid(values).mean(axis=axis).filled(np.nan)
