"""Prediction-powered inference (Angelopoulos et al., 2023): shares that hold if the texts drift.

A share is the model's mean probability for all texts, plus its mean error on a random sample that
a person has checked. The probabilities are weighted by how much they help, as in PPI++.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import xlogy

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.evaluate.shares.estimate import Estimate
from conceptbag.evaluate.shares.intervals import Z
from conceptbag.evaluate.shares.scored_groups import summing

_FEW_ERRORS = 3
_RANDOM_SAMPLES = 500  # that a sample is held against, to tell if it was drawn from all texts


class Sums(NamedTuple):
    """Groups by classes. The sums of several groups are those of their texts together."""

    texts: Floats
    predicted: Floats  # the weighted probabilities of all texts
    weights: Floats  # of the checked texts
    squared_weights: Floats
    errors: Floats  # each checked text's label less its weighted probability, times its weight
    squared_errors: Floats

    @property
    def checked(self) -> Floats:
        """How many checked texts of equal weight they are worth."""
        return self.weights**2 / self.squared_weights.clip(1e-9)

    @property
    def mean_error(self) -> Floats:
        return self.errors / self.weights.clip(1e-9)

    @property
    def error_variance(self) -> Floats:
        variance = self.squared_errors / self.weights.clip(1e-9) - self.mean_error**2
        return variance.clip(0) * self.checked / (self.checked - 1).clip(1)

    @property
    def share(self) -> Floats:
        return (self.predicted / self.texts.clip(1) + self.mean_error).clip(0, 1)

    def half_width(self, checked: Floats | None = None) -> Floats:
        """Of the interval, with these checked texts or with another number of them."""
        checked, texts = self.checked if checked is None else checked, self.texts.clip(1)
        checked = checked.clip(1e-9)
        variance = self.error_variance * (1 / checked - 1 / texts).clip(0)
        variance = variance + self.share * (1 - self.share) / np.maximum(texts, checked)
        # As in Wilson's interval, a sample with no error does not rule errors out. That matters
        # less once there are many errors, and for a share near a half, where they go both ways.
        errors = self.error_variance * checked
        skew = 1 - 4 * self.share * (1 - self.share) * errors / (errors + _FEW_ERRORS)
        return np.sqrt(Z**2 * variance + skew * (Z**2 / (checked + Z**2)) ** 2)

    def estimate(self) -> Estimate:
        share, half = self.share, self.half_width()
        return Estimate.around(share, share - half, share + half).only(self.weights > 0)

    def pooled(self, members: Matrix) -> Self:
        """`members` is sets by groups."""
        return type(self)(*(members @ own for own in self))

    def more_to_halve(self) -> int | None:
        """How many more checked texts halve the widest interval of the first group, if any can."""
        widths = self.half_width()[0]
        own = Sums(*(part[0, widths.argmax()] for part in self))
        counts = np.ceil(own.checked * np.linspace(1, 20, 381))
        is_enough = (own.half_width(counts) <= widths.max() / 2) & (counts <= own.texts)
        return int(counts[is_enough][0] - own.checked) if is_enough.any() else None


@dataclass(frozen=True)
class CheckedSample:
    labels: Matrix  # sparse, checked texts by classes
    chances: Matrix  # likewise
    groups: Integers  # of each checked text
    weights: Floats

    def power(self) -> float:
        """The weight on the probabilities that makes the errors vary least, from 0 to 1."""
        weights = self.weights / self.weights.sum()
        mean = weights @ self.chances
        shared = weights @ (self.chances * self.labels) - mean * (weights @ self.labels)
        variance = weights @ (self.chances * self.chances) - mean**2
        return float(np.clip(shared.sum() / max(variance.sum(), 1e-12), 0, 1))

    def sums(self, sizes: Floats, mean_chances: Floats, power: float) -> Sums:
        """`sizes` and `mean_chances` are those of all texts of each group."""
        errors, count = self.labels - power * self.chances, len(sizes)
        weighing = summing(self.groups, count) * self.weights
        weights = (np.bincount(self.groups, own, count) for own in (self.weights, self.weights**2))
        parts = (
            sizes[:, None],
            power * mean_chances * sizes[:, None],
            *(own[:, None] for own in weights),
            *((weighing @ own).toarray() for own in (errors, errors * errors)),
        )
        return Sums(*np.broadcast_arrays(*parts))


def is_spread_evenly(checked: Integers, sizes: Floats) -> bool:
    """Whether the groups have their numbers of checked texts as a random sample of all could."""
    portions = (sizes + 1e-9) / (sizes + 1e-9).sum()
    expected, rng = checked.sum() * portions, np.random.default_rng(0)

    def surprise(counts: Integers) -> float:
        return xlogy(counts, counts / expected).sum()

    drawn = (rng.multinomial(checked.sum(), portions) for _ in range(_RANDOM_SAMPLES))
    observed = surprise(checked)
    return any(surprise(own) >= observed - 1e-9 for own in drawn)
