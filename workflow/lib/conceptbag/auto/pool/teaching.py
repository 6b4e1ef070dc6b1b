"""Self-training: a teacher that knows the labelled texts labels the pool, and a student learns it.

No class is made to take a given share of the pool, and the students model each class on its own,
with no prior. So a class that fills half of the pool takes its half and gains no weight by it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax

from conceptbag.arrays.matrices import Floats, Matrix, unit_rows

_ROUNDS = 3
_SHARPNESS = 4  # from scores of unit spread to log odds
_TEACHERS_SAY = 0.3  # in every round, which keeps the student from drifting
_GUESS_WEIGHT = 0.2  # beside a given label
_TOWARDS_ALL_CLASSES = 0.5
_RIDGE = 4
_TOWARDS_SPHERE = 3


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


# Fits a model on the texts, the given labels, and the weights of the labels guessed for the pool.
Student = Callable[[BothSets, Floats, Floats], Linear]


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
    sizes = labels.sum(axis=0) + guesses.sum(axis=0)
    means = sum(rows.T @ own for rows, own in sides) / sizes
    scatter = sum((rows.T * own.sum(axis=1)) @ rows for rows, own in sides)
    within = (scatter - (means * sizes) @ means.T).astype(float) / sizes.sum()
    sphere = _TOWARDS_SPHERE * np.trace(within) / len(within) + 1e-5
    weights = solve(within + sphere * np.eye(len(within)), means, assume_a="sym")
    return Linear(weights, -(weights * means).sum(axis=0) / 2)


def on_concepts(both: BothSets, concepts: Floats, labels: Floats) -> Linear:
    """A ridge regression on bags of concepts, written as weights for the terms."""
    bags = both.labelled @ concepts
    model = ridge(unit_rows(bags), labels)
    usual_length = np.linalg.norm(bags, axis=1).mean()
    return Linear(concepts @ model.weights.astype(np.float32), model.biases * usual_length)


def self_trained(
    student: Student, both: BothSets, labels: Floats, teacher: Floats, own_say: float
) -> tuple[Linear, Floats]:
    """A student after some rounds of learning from its guesses, and its scores for the pool.

    `teacher` has standardised scores for the pool. For the first guesses, the student's own scores
    are added to them with the weight `own_say`.
    """
    model, scores = both.standardised(student(both, labels, np.zeros_like(teacher)))
    teacher = teacher + own_say * scores
    scores = teacher = teacher / max(teacher.std(), np.float32(1e-6))
    for _ in range(_ROUNDS):
        guesses = softmax(_SHARPNESS * (scores + _TEACHERS_SAY * (teacher - scores)), axis=1)
        guesses *= _GUESS_WEIGHT * guesses.max(axis=1, keepdims=True)
        model, scores = both.standardised(student(both, labels, guesses))
    return model, scores
