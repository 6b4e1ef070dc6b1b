"""For continuous features: each class's best single cut, from one sort of each column."""

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.matrices import Booleans, Floats, Integers


def best_cut_counts(features: Floats, labels: Booleans) -> tuple[Integers, Integers]:
    """For each class and feature, how many documents, and how many positives, lie above the cut."""
    columns = np.ascontiguousarray(features.T)
    sizes = np.arange(len(labels) + 1.0)
    first_label = np.concatenate([[0], np.cumsum(labels.sum(axis=1))])
    above, positives_above = _scan(
        columns,
        np.argsort(-columns, axis=1),
        first_label,
        np.ascontiguousarray(np.nonzero(labels)[1]),
        labels.sum(axis=0),
        sizes * np.log(np.maximum(sizes, 1)),
    )
    return above.T, positives_above.T


@compiled()
def _scan(
    columns: Floats,
    orders: Integers,
    first_label: Integers,
    label_of: Integers,
    positives: Integers,
    n_log_n: Floats,
) -> tuple[Integers, Integers]:
    """A best cut lies next to a positive (Fayyad and Irani 1992), so only those cuts are tried."""
    features, n = columns.shape
    above = np.zeros((features, len(positives)), np.int32)
    positives_above = np.zeros((features, len(positives)), np.int32)

    def entropy(size: int, hits: int) -> float:
        return n_log_n[size] - n_log_n[hits] - n_log_n[size - hits]

    for feature in range(features):
        values, order = columns[feature], orders[feature]
        seen = np.zeros(len(positives), np.int64)
        least = np.full(len(positives), np.inf)
        start = 0
        while start < n:
            end = start + 1
            while end < n and values[order[end]] == values[order[start]]:
                end += 1
            # Try the cut before this run of equal values, count the run, and try the cut after it.
            for step in range(3):
                cut = start if step == 0 else end
                for document in order[start:end]:
                    for label in label_of[first_label[document] : first_label[document + 1]]:
                        if step == 1:
                            seen[label] += 1
                            continue
                        hits = seen[label]
                        left = entropy(cut, hits) + entropy(n - cut, positives[label] - hits)
                        if left < least[label]:
                            least[label] = left
                            above[feature, label], positives_above[feature, label] = cut, hits
            start = end
    return above, positives_above
