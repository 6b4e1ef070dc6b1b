"""How well each document's classes are ranked: P@1, P@5, nDCG@5 and F1@5.

`truth` is sparse, documents by classes. `scores` has its shape, and is dense or a shortlist.
"""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.learn.measures import NO_CLASS, best_classes, is_hit

TOP = 5
RANKING_MEASURES = ("p_at_1", "p_at_5", "ndcg_at_5", "f1_at_5")

_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


def ranking_measures(truth: Matrix, scores: Matrix) -> dict[str, float]:
    """Each of RANKING_MEASURES, as a mean over the documents that have a label."""
    return mean_measures(truth, best_classes(scores, TOP))


def mean_measures(truth: Matrix, best: Integers) -> dict[str, float]:
    """The same, from each document's `best_classes`."""
    labelled = max(1, np.count_nonzero(truth.sum(axis=1)))
    return {name: float(v.sum() / labelled) for name, v in document_measures(truth, best).items()}


def document_measures(truth: Matrix, best: Integers) -> dict[str, Floats]:
    """A value for each document, which is zero if it has no label.

    P@5 divides by 5 however few classes are ranked. F1@5 takes those that are as the decisions.
    """
    hits: Booleans = is_hit(csr_array(truth), best)
    found, labels, ranked = hits.sum(axis=1), truth.sum(axis=1), (best != NO_CLASS).sum(axis=1)
    ideal = np.cumsum(_DISCOUNTS)[np.clip(labels, 1, TOP).astype(int) - 1]
    f1 = 2 * found / np.maximum(labels + ranked, 1)
    values = (1.0 * hits[:, 0], found / TOP, hits @ _DISCOUNTS / ideal, f1)
    return dict(zip(RANKING_MEASURES, values, strict=True))
