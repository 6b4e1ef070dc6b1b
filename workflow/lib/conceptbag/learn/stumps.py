"""The decision stump of least weighted entropy (Täckström 2005, §4.4.2), on columns sorted once."""

from typing import NamedTuple

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import smaller
from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, is_sparse

_BLOCK = 64  # entries whose cuts are ruled out together
_UNIT = 2.0**-30  # of the weights in fixed point


class Stump(NamedTuple):
    feature: int
    cut: float
    is_above: Booleans  # for every training row


class SortedColumns:
    """Each column's entries from the largest down. A sparse one, never negative, omits zeros."""

    def __init__(self, rows: Matrix) -> None:
        self._row_count = rows.shape[0]
        if is_sparse(rows):
            columns = rows.tocsc()
            columns.eliminate_zeros()
            owners = np.repeat(np.arange(rows.shape[1]), np.diff(columns.indptr))
            order = np.lexsort((-columns.data, owners))
            starts, members, values = columns.indptr, columns.indices[order], columns.data[order]
        else:
            columns = np.ascontiguousarray(rows.T)
            members = np.argsort(-columns, axis=1)
            starts = np.arange(len(columns) + 1) * len(rows)
            values = np.take_along_axis(columns, members, 1)
        self._starts = starts.astype(np.int64)
        self._members = members.astype(np.uint32).ravel()
        self._values = values.astype(np.float32).ravel()

    def best_stump(self, positive: Booleans, weights: Floats) -> Stump:
        """The best stump for the weighted rows. If none helps, all rows are below its cut."""
        shares = weights / weights.sum()
        of_positives = shares * positive
        of_negatives = shares - of_positives
        feature, last = _best_cut(
            starts=self._starts,
            members=self._members,
            values=self._values,
            of_positives=of_positives,
            of_negatives=of_negatives,
            positives=of_positives.sum(),
            negatives=of_negatives.sum(),
            packed=np.zeros(len(shares) + 1, np.int64),
            running=np.zeros(len(shares) + 1, np.int64),
        )
        is_above = np.zeros(self._row_count, bool)
        if feature < 0:
            return Stump(0, np.inf, is_above)
        entries = slice(*self._starts[feature : feature + 2])
        members, values = self._members[entries], self._values[entries]
        # The cut lies midway between rows that are learned from.
        learned = np.flatnonzero(weights.take(members) > 0)
        split = np.searchsorted(learned, last - entries.start, "right")
        upper, lower = values[learned[:split][-1:]], values[learned[split:][:1]]
        cut = (float(upper[-1]) + (float(lower[0]) if len(lower) else 0.0)) / 2
        is_above[members[: np.count_nonzero(values > np.float64(cut))]] = True
        return Stump(feature, cut, is_above)


@compiled(error_model="numpy", no_cfunc_wrapper=True)
def _best_cut(
    starts: Integers,
    members: Integers,
    values: Floats,
    of_positives: Floats,
    of_negatives: Floats,
    positives: float,
    negatives: float,
    packed: Integers,
    running: Integers,
) -> tuple[int, int]:
    """The best feature, and the last entry above its cut (eq. 4.16).

    Most blocks of a column are ruled out by rough sums. For those, `packed` gets each row's weight
    in fixed point, a positive's in the high half, so that one integer addition sums both classes.
    `running` gets a column's cumulative sums of them.
    """

    def entropy(p: float, n: float) -> float:
        return 0.0 if p <= 0 or n <= 0 else -p * np.log(p / (p + n)) - n * np.log(n / (p + n))

    def may_gain(p: float, n: float, gain: float) -> bool:
        """The gain is at most chi-square, which needs no logarithm and rules out most cuts."""
        contrast = p * negatives - n * positives
        return contrast * contrast > gain * positives * negatives * (p + n) * (1 - p - n)

    for row in range(len(of_positives)):
        high, low = np.int64(of_positives[row] / _UNIT), np.int64(of_negatives[row] / _UNIT)
        packed[row] = high << 32 | low
    whole = entropy(positives, negatives)
    best_feature, best_entry, best_gain = -1, -1, 1e-12
    for feature in range(len(starts) - 1):
        start, end = starts[feature], starts[feature + 1]
        rough, summed, p, n = 0, start, 0.0, 0.0
        for place in range(np.uint64(end - start)):
            rough += packed[members[np.uint64(start) + place]]
            running[place + np.uint64(1)] = rough
        for first in range(start, end, _BLOCK):
            last = first + _BLOCK if first + _BLOCK < end else end
            rounding = (last - start) * (2**32 + 1)  # each weight lost less than a unit
            before, after = running[first - start], running[last - start] + rounding
            # The gain is convex in (p, n), so no cut of the block beats all corners of its box.
            for corner in range(4):
                a = smaller(((after if corner & 1 else before) >> 32) * _UNIT, positives)
                b = smaller(((after if corner & 2 else before) & 2**32 - 1) * _UNIT, negatives)
                if may_gain(a, b, best_gain) and (
                    whole - entropy(a, b) - entropy(positives - a, negatives - b) > best_gain
                ):
                    break
            else:
                continue
            for entry in range(summed, last):
                p += of_positives[members[entry]]
                n += of_negatives[members[entry]]
                if entry < first or not may_gain(p, n, best_gain):
                    continue
                if entry + 1 < end and values[entry + 1] == values[entry]:
                    continue
                gain = whole - entropy(p, n) - entropy(positives - p, negatives - n)
                if gain > best_gain + 1e-13:
                    best_feature, best_entry, best_gain = feature, entry, gain
            summed = last
    return best_feature, best_entry
