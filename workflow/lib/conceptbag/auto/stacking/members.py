"""The members of the stacked model: what each one sees, and how it is fitted."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, batches, scale_rows, unit_rows
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.learn.class_model import rescaling_model
from conceptbag.learn.svm.coordinate_descent import fit_linear_svm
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
    workers: Executor
    seed: int

    def class_sums(self, transform: Callable[[Matrix], Matrix]) -> Floats:
        """Terms by classes: the sum of each class's transformed rows. A last column sums all."""
        members = np.column_stack([self.labels, self.used]) & self.used[:, None]
        by_class = csr_array(members.T.astype(np.float32))
        parts = batches(len(members), 4 * self.rows.nnz // len(members))
        sums = ((by_class[:, part] @ transform(self.rows[part])).toarray() for part in parts)
        return reduce(np.add, sums).T

    @cached_property
    def document_counts(self) -> Floats:
        return self.class_sums(lambda rows: rows.sign())

    def idf_scale(self, power: float = 1.0) -> Floats:
        """Each column's emphasis times its idf, counted as if one more document lacked it.

        An inner fold may have few rows, and a term that all of them have still tells something.
        """
        idf = inverse_document_frequency(self.document_counts[:, -1], self.used.sum() + 1)
        return (self.emphasis * idf**power).astype(np.float32)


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

    def fit(label: int) -> tuple[Floats, float]:
        positive = data.labels[:, label]
        positives = (positive & data.used).sum()
        if not positives:
            return np.zeros(len(scales), np.float32), _NO_EXAMPLE
        odds = max(1, data.used.sum() - positives) / positives
        costs = cost * np.where(positive, odds**balance, 1)
        scale = np.ascontiguousarray(scales[:, label % scales.shape[1]])
        return fit_linear_svm(data.rows, scale, positive, costs * data.used * data.weights)

    weights, biases = zip(*data.workers.map(fit, range(data.labels.shape[1])), strict=True)
    return FittedMember(
        rescaling_model(np.column_stack(weights), np.array(biases, np.float32), scales**2)
    )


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
    sums = data.class_sums(lambda rows: unit_rows((rows * scale).tocsr()))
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
