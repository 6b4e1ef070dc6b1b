"""Which classes the texts cannot predict, by how their held-out positives rank."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csc_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, is_sparse

_FEWEST_POSITIVES = 10  # with fewer, a fold's model may have had next to none to learn from
_MOST_TEXTS = 2 / 3  # a class on more of the texts is a good guess even with no skill
_EVIDENCE_Z = 3.09  # p < 0.001
# With few labels, real classes have a held-out AUC of 0.6 to 0.7, which must not be ruled out.
_USEFUL_AUC, _DOUBT_Z = 2 / 3, 1.28  # p < 0.1


def lacks_skill(scores: Matrix, labels: Matrix) -> Booleans:
    """For each class, whether it should be given to no text.

    `scores` are held-out ones on any scale, texts by classes, dense or a shortlist. A class lacks
    skill if its positives rank no higher than chance would put them, and are enough to rule out a
    useful ranking. So a class that is too small to tell is never marked.
    """
    texts = scores.shape[0]
    sizes = np.asarray(labels.sum(axis=0))
    judged = np.flatnonzero((sizes >= _FEWEST_POSITIVES) & (sizes <= _MOST_TEXTS * texts))
    lacks = np.zeros(scores.shape[1], bool)
    for label, (tied, positives) in zip(judged, _levels(scores, labels, judged), strict=True):
        # The share of the texts that rank above each level, with half of those at it.
        above = 1 - (np.cumsum(tied) - tied / 2) / texts
        is_evident = _top_heavy_z(above, tied, positives) > _EVIDENCE_Z
        lacks[label] = not is_evident and _highest_auc(above, positives, texts) < _USEFUL_AUC
    return lacks


def withholding(thresholds: Floats, lacks: Booleans) -> Floats:
    """The thresholds, with one that no score passes for each class that lacks skill."""
    return np.where(lacks, np.inf, thresholds)


def _levels(
    scores: Matrix, labels: Matrix, classes: Integers
) -> Iterator[tuple[Integers, Integers]]:
    """For each class, how many texts and how many positives have each score, the lowest first."""
    labels = csc_array(labels, dtype=bool)
    scores = csc_array(scores) if is_sparse(scores) else scores
    for label in classes:
        own = slice(*labels.indptr[label : label + 2])
        rows = labels.indices[own][labels.data[own]]
        if is_sparse(scores):
            listed = slice(*scores.indptr[label : label + 2])
            values = scores.data[listed]
            is_positive = np.isin(scores.indices[listed], rows)
        else:
            values, is_positive = scores[:, label], np.bincount(rows, minlength=len(scores)) > 0
        _, level, tied = np.unique(values, return_inverse=True, return_counts=True)
        positives = np.bincount(level[is_positive], minlength=len(tied))
        # The texts that a shortlist leaves out tie for the last place.
        yield (
            np.append(scores.shape[0] - len(values), tied),
            np.append(len(rows) - positives.sum(), positives),
        )


def _top_heavy_z(above: Floats, tied: Integers, positives: Integers) -> float:
    """A rank test on -log(rank), so that a few positives at the very top count as evidence."""
    texts, count, worth = tied.sum(), positives.sum(), -np.log(above)
    mean = tied @ worth / texts
    variance = tied @ (worth - mean) ** 2 * count * (1 - count / texts) / (texts - 1)
    # By chance the sum is nearly a gamma variable, whose cube root is nearly normal.
    spread = variance / (3 * count * mean) ** 2
    if spread < 1e-20:
        return 0.0
    return float((np.cbrt(positives @ worth / (count * mean)) - 1 + spread) / np.sqrt(spread))


def _highest_auc(above: Floats, positives: Integers, texts: int) -> float:
    """An upper confidence limit for the area under the ROC curve."""
    count = positives.sum()
    pairs = count * (texts - count)
    auc = 0.5 + texts * (count / 2 - positives @ above) / pairs
    return float(auc + _DOUBT_Z * np.sqrt((texts + 1) / (12 * pairs)))
