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
from conceptbag.learn.class_model import decide, rescaling_model
from conceptbag.learn.svm.coordinate_descent import flat_rows
from conceptbag.learn.svm.squared_hinge import fit_linear_svms
from conceptbag.reduce.random_mapping import RandomMatrix, map_in_batches
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.weighting import inverse_document_frequency

_CONCEPT_MAPPING = {"k": 500, "e": 50}
_CLUSTERS = 100
_BAYES_SMOOTHING = 0.6  # how much of all texts' term distribution is shared out among the classes
_NEGATIVES_SPREAD = 0.3  # the usual standard deviation of an SVM's scores outside the class
_ENOUGH_TO_SPREAD = 2000  # documents
_LEAST_INFORMATION = 0.05  # in nats
_TINY = 1e-12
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

    def information_scale(self) -> Floats:
        """Each column's emphasis times how much its term tells of the classes."""
        inside, everyone = self.document_counts[:, :-1], self.document_counts[:, -1:]
        told = class_information(inside, everyone, self.labels[self.used].mean(axis=0))
        return (self.emphasis * (told + _LEAST_INFORMATION) * (everyone[:, 0] > 0)).astype(
            np.float32
        )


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


def class_information(positives_with: Floats, all_with: Floats, priors: Floats) -> Floats:
    """For each term, how far it moves the classes' probabilities from their `priors`, in nats.

    This is the Kullback-Leibler divergence of being in a class or not, summed over the classes.
    The counts are of documents with the term, and one more document is taken to follow the priors.
    """
    priors = priors.clip(1e-6, 1 - 1e-6).astype(np.float32)
    inside = (positives_with + priors) / (all_with + 1)
    outside = (all_with - positives_with + (1 - priors)) / (all_with + 1)
    return (inside * np.log(inside / priors) + outside * np.log(outside / (1 - priors))).sum(axis=1)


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


def _relevance_weighted(data: MemberData) -> FittedMember:
    positives, everyone = data.document_counts[:, :-1], data.document_counts[:, -1:]
    rf = relevance_frequency(positives, everyone - positives)
    return _fit_svms(data, np.ascontiguousarray(rf * data.idf_scale()[:, None]))


def _information_weighted(data: MemberData) -> FittedMember:
    return _fit_svms(data, data.information_scale()[:, None])


def _tf_idf(data: MemberData, idf_power: float = 1) -> FittedMember:
    return _fit_svms(data, data.idf_scale(idf_power)[:, None])


def _smooth(data: MemberData) -> FittedMember:
    """SVMs with a low cost, for labels that people disagree on. The others fit those too well."""
    return _fit_svms(data, data.idf_scale(0.5)[:, None], cost=0.1, balance=0.25)


def _naive_bayes(data: MemberData) -> FittedMember:
    """Multinomial naive Bayes, of each class against the rest, with scores spread like an SVM's."""
    scale = data.information_scale()[:, None]
    sums = data.class_sums(inverse_lengths(squared(data.rows) @ scale[:, 0] ** 2)) * scale
    inside, everyone = sums[:, :-1], sums[:, -1:]
    smoothing = _BAYES_SMOOTHING / inside.shape[1] * _shares(everyone) + _TINY
    odds = (_shares(inside) + smoothing) / (_shares((everyone - inside).clip(0)) + smoothing)
    weights = np.ascontiguousarray(np.log(odds) * scale * inside.any(axis=0))
    biases = np.zeros(inside.shape[1], np.float32)

    sample = np.flatnonzero(data.used)[:: 1 + data.used.sum() // _ENOUGH_TO_SPREAD]
    scores = decide(rescaling_model(weights, biases, scale**2), data.rows[sample])
    negatives = scores[~data.labels[sample] & inside.any(axis=0)]
    if len(negatives) and negatives.std() > 1e-6:
        stretch = _NEGATIVES_SPREAD / negatives.std()
        weights *= stretch
        biases -= stretch * negatives.mean() * inside.any(axis=0)
    return FittedMember(rescaling_model(weights, biases + _NO_EXAMPLE, scale**2))


def _shares(sums: Floats) -> Floats:
    """Each column as shares of its total."""
    return sums / (sums.sum(axis=0) + _TINY)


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
_STEMS = {"stem pairs": 1, "title stems": 1.2, "lead stems": 0.8}
_TYPED: dict[str, float] = {"typed characters": 1, "typed pairs": 2}

MEMBERS = {
    "words": Member(_STEMS, _relevance_weighted, 4),
    "characters": Member({"characters": 1, "title characters": 1.2}, _information_weighted, 4),
    "surface": Member({"word pairs": 1}, _tf_idf, 2),
    "bayes": Member(_STEMS, _naive_bayes, 1),
    "typed": Member(_TYPED, partial(_tf_idf, idf_power=0.5), 6),
    "typed bayes": Member(_TYPED, _naive_bayes, 1),
    SMOOTH: Member(_TYPED, _smooth, 3),
    "clusters": Member({"stems": 1}, _clusters, 0.3),
    "concepts": Member({"stems": 1}, _concepts, 0.3),
    ENCODER: Member({}, _plain, 12),
}
DEFAULT_MEMBERS = ("words", "characters", "surface", "bayes", "clusters")
SHORT_TEXT_MEMBERS = ("typed", "typed bayes")
