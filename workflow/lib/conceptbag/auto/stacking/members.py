"""The members of the stacked model: what each one sees, and how it is fitted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import LANES
from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Integers,
    Matrix,
    inverse_lengths,
    scale_rows,
    squared,
    unit_rows,
)
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.learn.class_model import rescaling_model
from conceptbag.learn.svm.coordinate_descent import flat_rows
from conceptbag.learn.svm.squared_hinge import fit_linear_svms
from conceptbag.reduce.random_mapping import RandomMatrix, map_in_batches
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.weighting import inverse_document_frequency

_CONCEPT_MAPPING = {"k": 500, "e": 50}
_CLUSTERS = 100
_BAYES_SMOOTHING = 0.3
_NO_EXAMPLE = -1.0  # the score for a class that had no positive example


@dataclass(frozen=True)
class MemberData:
    """A member's rows (documents by terms) and labels. Only the rows in `used` are learned from."""

    rows: Matrix
    labels: Booleans
    used: Booleans
    weights: Floats  # of each row, in an SVM's loss
    emphasis: Floats  # of each column
    seed: int

    def class_sums(self, row_factors: Floats | None = None) -> Floats:
        """Terms by classes: how many of each class's rows have the term. A last column is for all.

        With `row_factors`, it is the sum of those rows, each times its factor.
        """
        members = csr_array(np.column_stack([self.labels, self.used]) & self.used[:, None])
        sums = np.zeros((members.shape[1], self.rows.shape[1]), np.float32)
        _add_rows(*flat_rows(self.rows), row_factors, *flat_rows(members)[1:], sums)
        return sums.T

    @cached_property
    def document_counts(self) -> Floats:
        return self.class_sums()

    def idf_scale(self, power: float = 1.0) -> Floats:
        """Each column's emphasis times its idf, counted as if one more document lacked it.

        An inner fold may have few rows, and a term that all of them have still tells something.
        """
        idf = inverse_document_frequency(self.document_counts[:, -1], self.used.sum() + 1)
        return (self.emphasis * idf**power).astype(np.float32)


@compiled(nogil=True)
def _add_rows(
    data: Floats,
    columns: Integers,
    starts: Integers,
    row_factors: Floats | None,
    classes: Integers,
    class_starts: Integers,
    sums: Floats,
) -> None:
    """Add each sparse row to the `sums` of its classes. Without factors, each term adds one."""
    for row in range(len(starts) - 1):
        for label in classes[class_starts[row] : class_starts[row + 1]]:
            for entry in range(starts[row], starts[row + 1]):
                value = 1 if row_factors is None else row_factors[row] * data[entry]
                sums[label, columns[entry]] += value


def relevance_frequency(positives_with: Floats, negatives_with: Floats) -> Floats:
    """The term weight rf of Lan, Tan, Su and Lu (2009), from the documents with the term."""
    return np.log2(2 + positives_with / np.maximum(1, negatives_with))


def _fit_svms(
    data: MemberData, scales: Floats, cost: float = 1, balance: float = 0.5
) -> FittedMember:
    """A linear SVM for each class. `scales` weights the terms: a column a class, or one for all.

    At a `balance` of 1, a class's positives cost as much in all as its negatives. At 0, every
    document costs the same.
    """
    classes, counted = data.labels.shape[1], (data.used * data.weights).astype(np.float32)[:, None]
    weights = np.zeros((len(scales), classes), np.float32)
    biases = np.full(classes, _NO_EXAMPLE, np.float32)
    positives = data.labels[data.used].sum(axis=0)
    odds = np.maximum(1, data.used.sum() - positives) / np.maximum(1, positives)
    lifts, present = (odds**balance).astype(np.float32), np.flatnonzero(positives)
    for first in range(0, len(present), LANES):
        own = present[first : first + LANES]
        positive, own_scales = data.labels[:, own], scales[:, own % scales.shape[1]]
        costs = cost * counted * np.where(positive, lifts[own], 1)
        weights[:, own], biases[own] = fit_linear_svms(data.rows, own_scales, positive, costs)
    return FittedMember(rescaling_model(weights, biases, scales**2))


def _relevance_weighted(data: MemberData, idf_power: float) -> FittedMember:
    positives, everyone = data.document_counts[:, :-1], data.document_counts[:, -1:]
    rf = relevance_frequency(positives, everyone - positives)
    return _fit_svms(data, np.ascontiguousarray(rf * data.idf_scale(idf_power)[:, None]))


def _tf_idf(data: MemberData, idf_power: float = 1) -> FittedMember:
    return _fit_svms(data, data.idf_scale(idf_power)[:, None])


def _smooth(data: MemberData) -> FittedMember:
    """SVMs with a low cost, for labels that people disagree on. The others fit those too well."""
    return _fit_svms(data, data.idf_scale(0.5)[:, None], cost=0.1, balance=0.25)


def _complement_bayes(data: MemberData) -> FittedMember:
    """Complement naive Bayes (Rennie et al. 2003), with its scores spread like an SVM's."""
    scale = data.idf_scale()
    sums = data.class_sums(inverse_lengths(squared(data.rows) @ scale**2)) * scale[:, None]
    inside, everyone = sums[:, :-1], sums[:, -1:]
    outside = np.maximum(everyone - inside, 0) + _BAYES_SMOOTHING
    weights = -np.log(outside / outside[scale > 0].sum(axis=0).clip(_BAYES_SMOOTHING))
    weights -= weights.mean(axis=1, keepdims=True)
    positives = data.labels[data.used].sum()
    negatives = data.used.sum() * inside.shape[1] - positives
    high = np.sum(inside * weights, dtype=float) / max(1, positives)
    low = np.sum((everyone - inside) * weights, dtype=float) / max(1, negatives)
    stretch = 1.5 / (high - low) if high > low + 1e-6 else 0.0
    biases = np.full(inside.shape[1], -1 - stretch * low, np.float32)
    scaled = np.ascontiguousarray(stretch * weights * scale[:, None], np.float32)
    return FittedMember(rescaling_model(scaled, biases, scale[:, None] ** 2))


def _plain(data: MemberData) -> FittedMember:
    rows = csr_array(data.rows)
    return _fit_svms(replace(data, rows=rows), np.ones((rows.shape[1], 1), np.float32))


def _mapped(data: MemberData, feature_map: FeatureMap) -> FittedMember:
    fitted = _plain(replace(data, rows=feature_map(data.rows)))
    return replace(fitted, feature_map=feature_map.record())


def _concepts(data: MemberData) -> FittedMember:
    """SVMs on bags of concepts, from DOR vectors of unit length that are mapped at random."""
    occurrences = unit_rows(data.rows[data.used].T.tocsr())
    mapping = RandomMatrix(_CONCEPT_MAPPING["k"], _CONCEPT_MAPPING["e"], seed=(data.seed,))
    vectors = scale_rows(map_in_batches([occurrences], mapping), data.idf_scale())
    return _mapped(data, FeatureMap([vectors]))


def _clusters(data: MemberData) -> FittedMember:
    """SVMs on clusters of words, found by the information bottleneck."""
    rows, labels = data.rows[data.used], data.labels[data.used]
    if not rows.nnz:
        return _tf_idf(data)
    return _mapped(data, fit_clusters(rows, labels, _CLUSTERS, [data.seed, 0], with_idf=True))


class Member(NamedTuple):
    views: dict[str, float]  # with the emphasis on each
    fit: Callable[[MemberData], FittedMember]
    share: float  # of the vote, until the data says otherwise


# A view is a part of the text, and what counts as a term there.
VIEWS = {
    "stems": ("stems", "words"),
    "stem pairs": ("stems", "pairs"),
    "title stems": ("title stems", "words"),
    "lead stems": ("lead stems", "words"),
    "word pairs": ("words", "pairs"),
    "characters": ("words", "characters"),
    "title characters": ("title words", "characters"),
    "typed characters": ("chunks", "short characters"),
    "typed pairs": ("marks", "pairs"),
}
ENCODER, SMOOTH = "encoder", "typed smooth"
_TYPED: dict[str, float] = {"typed characters": 1, "typed pairs": 2}

MEMBERS = {
    "words": Member(
        {"stem pairs": 1, "title stems": 1.2, "lead stems": 0.8},
        partial(_relevance_weighted, idf_power=1),
        4,
    ),
    "characters": Member(
        {"characters": 1, "title characters": 1.2}, partial(_relevance_weighted, idf_power=0.5), 4
    ),
    "surface": Member({"word pairs": 1}, _tf_idf, 2),
    "bayes": Member({"stem pairs": 1, "title stems": 1.2, "lead stems": 0.8}, _complement_bayes, 1),
    "typed": Member(_TYPED, partial(_tf_idf, idf_power=0.5), 6),
    "typed bayes": Member(_TYPED, _complement_bayes, 1),
    SMOOTH: Member(_TYPED, _smooth, 3),
    "clusters": Member({"stems": 1}, _clusters, 0.3),
    "concepts": Member({"stems": 1}, _concepts, 0.3),
    ENCODER: Member({}, _plain, 12),
}
DEFAULT_MEMBERS = ("words", "characters", "surface", "bayes", "clusters")
SHORT_TEXT_MEMBERS = ("typed", "typed bayes")
