"""The decision stump of least weighted entropy (Täckström 2005, §4.4.2), on columns sorted once."""

from typing import NamedTuple

import numpy as np

from conceptbag.compiling import compiled
from conceptbag.matrices import Booleans, Floats, Integers, Matrix, is_sparse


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
            starts, values = (
                np.arange(len(columns) + 1) * len(rows),
                np.take_along_axis(columns, members, 1),
            )
        self._starts = starts.astype(np.int64)
        self._members = members.astype(np.uint32).ravel()
        self._values = values.astype(np.float32).ravel()

    def best_stump(self, positive: Booleans, weights: Floats) -> Stump:
        """If no cut gains anything, every row is below the stump's cut."""
        by_class = np.column_stack([weights * positive, weights * ~positive]) / weights.sum()
        feature, last = _best_cut(self._starts, self._members, self._values, by_class)
        is_above = np.zeros(self._row_count, bool)
        if feature < 0:
            return Stump(0, np.inf, is_above)
        entries = slice(*self._starts[feature : feature + 2])
        members, values = self._members[entries], self._values[entries]
        # The cut lies midway between rows that are learned from.
        is_upper = np.arange(entries.start, entries.stop) <= last
        upper, lower = (values[side & (weights[members] > 0)] for side in (is_upper, ~is_upper))
        cut = (float(upper[-1]) + (float(lower[0]) if len(lower) else 0.0)) / 2
        is_above[members] = values.astype(np.float64) > cut
        return Stump(feature, cut, is_above)


@compiled(error_model="numpy")
def _best_cut(
    starts: Integers, members: Integers, values: Floats, by_class: Floats
) -> tuple[int, int]:
    """The best feature, and the last entry above its cut (eq. 4.16)."""
    positives, negatives = by_class[:, 0].sum(), by_class[:, 1].sum()

    def entropy(p: float, n: float) -> float:
        return 0.0 if p <= 0 or n <= 0 else -p * np.log(p / (p + n)) - n * np.log(n / (p + n))

    whole = entropy(positives, negatives)
    best_feature, best_entry, best_gain = -1, -1, 1e-12
    for feature in range(len(starts) - 1):
        p = n = 0.0
        end = starts[feature + 1]
        for entry in range(starts[feature], end):
            p += by_class[members[entry], 0]
            n += by_class[members[entry], 1]
            # The gain is at most chi-square, which needs no logarithm and rules out most cuts.
            contrast = p * negatives - n * positives
            if contrast * contrast <= best_gain * positives * negatives * (p + n) * (1 - p - n):
                continue
            if entry + 1 < end and values[entry + 1] == values[entry]:
                continue
            gain = whole - entropy(p, n) - entropy(positives - p, negatives - n)
            if gain > best_gain + 1e-13:
                best_feature, best_entry, best_gain = feature, entry, gain
    return best_feature, best_entry
