"""Precision, recall and F1 for each pair of `predict --limit` and `--threshold`.

The pairs and the averaging over documents are those of Annif's `optimize` command.
"""

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.arrays.shortlists import ranks, row_numbers
from conceptbag.learn.measures import NO_CLASS, is_hit

_MOST = 15
_THRESHOLDS = np.arange(20) / 20
_DECIMALS = 4  # of the scores that `predict` writes, and compares with the threshold


def limit_table(
    scores: Matrix, columns: Integers, truth: Matrix, has_text: Booleans
) -> pd.DataFrame:
    """limits.csv, with means over the documents that have a label.

    `scores` is a shortlist, and `columns` has the column of `truth` for each of its classes.
    """
    rows = np.flatnonzero(truth.sum(axis=1))
    (best, values), truth = _ranked(scores[rows], columns), truth[rows]
    best[~has_text[rows]] = NO_CLASS  # `predict` gives an empty text no class
    hits, labels, parts = is_hit(truth, best), truth.sum(axis=1)[:, None], []
    for threshold in _THRESHOLDS:
        is_given = (values >= threshold) & (best != NO_CLASS)
        given, found = is_given.cumsum(axis=1), (is_given & hits).cumsum(axis=1)
        part = pd.DataFrame({"limit": range(1, _MOST + 1), "threshold": threshold}).assign(
            precision=(found / given.clip(1)).mean(axis=0),
            recall=(found / labels).mean(axis=0),
            f1=(2 * found / (given + labels)).mean(axis=0),
            given_labels=given.mean(axis=0),
        )
        parts.append(part)
    table = pd.concat(parts).sort_values(["limit", "threshold"], ignore_index=True)
    return table.assign(best=table.index == table["f1"].idxmax())


def _ranked(scores: Matrix, columns: Integers) -> tuple[Integers, Floats]:
    """Each document's best classes in order, as columns of the truth, and their scores."""
    places, shape = ranks(scores), (scores.shape[0], _MOST)
    kept = places < _MOST
    cells = row_numbers(scores)[kept], places[kept]
    best, values = np.full(shape, NO_CLASS), np.zeros(shape)
    best[cells], values[cells] = columns[scores.indices[kept]], scores.data[kept]
    for place in range(1, _MOST):  # two classes that were merged are one answer
        best[(best[:, :place] == best[:, [place]]).any(axis=1), place] = NO_CLASS
    return best, values.round(_DECIMALS)
