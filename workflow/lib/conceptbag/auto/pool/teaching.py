"""The models that learn from labelled texts, and from the labels that are guessed for the pool.

The students model each class on its own, with no prior. So a class that fills half of the pool
takes its half and gains no weight by it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve

from conceptbag.arrays.matrices import Floats, Matrix, unit_rows

_TOWARDS_ALL_CLASSES = 0.5
_RIDGE = 4
_TOWARDS_SPHERE = 8


class Linear(NamedTuple):
    weights: Floats  # features by classes
    biases: Floats

    def __call__(self, rows: Matrix) -> Floats:
        return rows @ self.weights + self.biases


@dataclass(frozen=True)
class BothSets:
    """The labelled and the unlabelled texts in one space, as rows of unit length."""

    labelled: Matrix
    pool: Matrix

    def standardised(self, model: Linear) -> tuple[Linear, Floats]:
        """The model and its scores for the pool, scaled to a mean of 0 and a deviation of 1."""
        weights = (model.weights - model.weights.mean(axis=1, keepdims=True)).astype(np.float32)
        biases = (model.biases - model.biases.mean()).astype(np.float32)
        scores = Linear(weights, biases)(self.pool)
        spread = max(scores.std(), np.float32(1e-6))
        return Linear(weights / spread, biases / spread), scores / spread


def of_unit_spread(scores: Floats) -> Floats:
    return scores / max(scores.std(), np.float32(1e-6))


def ridge(rows: Floats, labels: Floats) -> Linear:
    """A ridge regression in which every class has the same total weight, whatever its size."""
    weights = (labels / labels.sum(axis=0)).sum(axis=1)
    weights *= len(weights) / weights.sum()
    centre = weights @ rows / len(weights)
    weighted = (rows - centre).T * weights
    gram = weighted @ (rows - centre) + _RIDGE * np.eye(len(centre))
    found = solve(gram, weighted @ labels, assume_a="pos")
    return Linear(found, -centre @ found)


def naive_bayes(both: BothSets, labels: Floats, guesses: Floats) -> Linear:
    """Multinomial, as in Nigam, McCallum, Thrun and Mitchell (2000), but with no class priors."""
    sums = both.labelled.T @ labels + both.pool.T @ guesses
    shares = sums / np.maximum(sums.sum(axis=0), 1e-6)
    shares += _TOWARDS_ALL_CLASSES * shares.mean(axis=1, keepdims=True) + 1e-6
    return Linear(np.log(shares), np.zeros(labels.shape[1]))


def discriminant(both: BothSets, labels: Floats, guesses: Floats) -> Linear:
    """Linear discriminant analysis, with the covariance drawn towards a sphere."""
    sides = ((both.labelled, labels), (both.pool, guesses))
    sizes = labels.sum(axis=0) + guesses.sum(axis=0) + 1e-6
    means = sum(rows.T @ own for rows, own in sides) / sizes
    scatter = sum((rows.T * own.sum(axis=1)) @ rows for rows, own in sides)
    within = (scatter - (means * sizes) @ means.T).astype(float) / sizes.sum()
    sphere = _TOWARDS_SPHERE * np.trace(within) / len(within) + 1e-5
    weights = solve(within + sphere * np.eye(len(within)), means, assume_a="sym")
    return Linear(weights, -(weights * means).sum(axis=0) / 2)


def centroids(both: BothSets, labels: Floats, guesses: Floats) -> Linear:
    """The cosine with the mean of each class."""
    means = unit_rows(labels.T @ both.labelled + guesses.T @ both.pool)
    return Linear(means.T, np.zeros(labels.shape[1]))


def on_concepts(both: BothSets, concepts: Floats, labels: Floats) -> Linear:
    """A ridge regression on bags of concepts, written as weights for the terms."""
    bags = both.labelled @ concepts
    model = ridge(unit_rows(bags), labels)
    usual_length = np.linalg.norm(bags, axis=1).mean()
    return Linear(concepts @ model.weights.astype(np.float32), model.biases * usual_length)
