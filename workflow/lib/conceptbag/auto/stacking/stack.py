"""Weigh the members for each class, from their out-of-fold scores, into calibrated probabilities.

This is one logistic regression. Each class's weights are drawn towards weights that all classes
share, and those towards the members' usual shares, so little evidence moves them little.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.artifacts import Artifact

# Penalties on squared departures, against a log loss that is summed over documents.
_FROM_USUAL_SHARES = 2.0
_FROM_SHARED_WEIGHTS = 4.0
_FROM_SHARED_BIAS = 4.0
_ON_OTHER_CLASSES = 4.0
_FROM_USUAL_SLOPE = 0.02
_BELOW_USUAL_SLOPE = 0.3  # or a few unlucky held-out texts would have the members ignored
_USUAL_SLOPE = 5.0  # from an SVM's score to log odds
_EVIDENCE_STARTS = -0.7  # another class tells something once its score is above this


@dataclass(frozen=True)
class Stack(Artifact):
    """Takes the members' scores (members by documents by classes) to probabilities."""

    exclusive: bool  # every document has exactly one class
    shares: Floats  # the members' usual ones
    weights: Floats  # members by classes
    biases: Floats
    rival_weight: float  # of the best other class's score
    interactions: Floats  # what evidence for the row's class says about the column's

    def log_odds(self, scores: Floats) -> Floats:
        rivals, evidence = _other_classes(scores, self.shares)
        own = np.einsum("mdc,mc->dc", scores, self.weights)
        return own + self.biases + self.rival_weight * rivals + evidence @ self.interactions

    def probabilities(self, scores: Floats) -> Floats:
        log_odds = self.log_odds(scores.astype(np.float64))
        if not self.exclusive:
            return expit(log_odds)
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def _other_classes(scores: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """For each document and class: the best other class's mean score, and its own evidence."""
    mean = np.einsum("m,mdc->dc", shares.astype(scores.dtype), scores)
    evidence = np.maximum(mean - _EVIDENCE_STARTS, 0)
    if mean.shape[1] < 2:
        return np.zeros_like(mean), evidence
    ordered = np.partition(mean, -2, axis=1)
    second, first = ordered[:, -2:-1], ordered[:, -1:]
    return np.where(mean == first, second, first), evidence


def fit_stack(
    scores: Floats,
    labels: Booleans,
    known: Booleans,
    shares: Floats,
    exclusive: bool,
    document_weights: Floats | None = None,
) -> Stack:
    """Fit the regression on held-out scores, which are members by documents by classes.

    `known` is false where the members had no example of the class to learn from. `shares` are the
    members' usual shares of the vote.
    """
    from scipy.optimize import Bounds, minimize  # slow to import, and labelling needs none of it

    members, _, classes = scores.shape
    if exclusive:
        known = np.broadcast_to((labels & known).any(axis=1, keepdims=True), known.shape)
    rivals, evidence = _other_classes(scores, shares)
    targets, counted = labels.astype(np.float32), known.astype(np.float32)
    if document_weights is not None:
        counted *= document_weights[:, None]
    others = 1 - np.eye(classes)
    shapes = [(members, classes), (classes,), (classes, classes), (1,)]
    ends = np.cumsum([np.prod(shape) for shape in shapes])[:-1]

    def unpack(vector: Floats) -> list[Floats]:
        return [
            part.reshape(shape) for part, shape in zip(np.split(vector, ends), shapes, strict=True)
        ]

    def loss_and_gradient(vector: Floats) -> tuple[float, Floats]:
        weights, biases, interactions, rival = unpack(vector)
        z = np.einsum("mdc,mc->dc", scores, weights.astype(np.float32))
        z += (
            biases.astype(np.float32)
            + np.float32(rival[0]) * rivals
            + evidence @ interactions.astype(np.float32)
        )
        loss, errors = log_loss(z, targets, counted, exclusive)
        shared = weights.mean(axis=1)
        slope = shared.sum()
        off_shared, off_usual = weights - shared[:, None], shared - slope * shares
        off_bias, off_slope = biases - biases.mean(), slope - _USUAL_SLOPE
        loss += _penalty(_FROM_SHARED_WEIGHTS, off_shared) + _penalty(_FROM_USUAL_SHARES, off_usual)
        loss += _penalty(_FROM_SHARED_BIAS, off_bias) + _penalty(_ON_OTHER_CLASSES, interactions)
        on_slope = _FROM_USUAL_SLOPE + _BELOW_USUAL_SLOPE * (off_slope < 0)
        loss += on_slope * off_slope**2 + _FROM_USUAL_SLOPE * (biases.mean() ** 2 + rival[0] ** 2)
        on_shared = _FROM_USUAL_SHARES * (off_usual - off_usual @ shares) + on_slope * off_slope
        gradients = [
            np.einsum("mdc,dc->mc", scores, errors)
            + 2 * (_FROM_SHARED_WEIGHTS * off_shared + on_shared[:, None] / classes),
            errors.sum(axis=0)
            + 2 * (_FROM_SHARED_BIAS * off_bias + _FROM_USUAL_SLOPE * biases.mean() / classes),
            (evidence.T @ errors + 2 * _ON_OTHER_CLASSES * interactions) * others,
            (np.vdot(rivals, errors) + 2 * _FROM_USUAL_SLOPE * rival) * (not exclusive),
        ]
        return loss, np.concatenate([gradient.ravel() for gradient in gradients])

    start = np.zeros(ends[-1] + 1)
    start[: ends[0]] = np.repeat(_USUAL_SLOPE * shares, classes)
    lower = np.where(np.arange(len(start)) < ends[0], 0, -np.inf)
    best = minimize(
        loss_and_gradient,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lower),
        options={"maxiter": 120, "ftol": 1e-6},
    )
    weights, biases, interactions, rival = unpack(best.x)
    return Stack(exclusive, shares, weights, biases, float(rival[0]), interactions)


def _penalty(strength: float, departures: Floats) -> float:
    return strength * float(np.sum(departures**2))


def log_loss(z: Floats, targets: Floats, counted: Floats, exclusive: bool) -> tuple[float, Floats]:
    """The summed log loss at the log odds `z`, and its derivative by each of them."""
    if exclusive:
        z = z - z.max(axis=1, keepdims=True)
        z -= np.log(np.exp(z).sum(axis=1, keepdims=True))
        # A stray document with two labels counts once for each.
        losses, probabilities = -targets * z, np.exp(z) * targets.sum(axis=1, keepdims=True)
    else:
        losses = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))) - targets * z
        probabilities = expit(z)
    return float(np.sum(losses * counted, dtype=np.float64)), (probabilities - targets) * counted
